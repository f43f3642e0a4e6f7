@import dev.rouse.dashboard.page.Banners
@import dev.rouse.dashboard.page.Links
@import dev.rouse.json.EnumNames
@param Banners.Shown shown
<div id="banner" role="status" data-banner="${shown == null ? null : shown.encoded()}">
  @if(shown != null)
    !{var link = shown.banner().link();}
    <div class="feedback ${shown.banner().refused() ? "bad" : shown.state() == null ? "done" : EnumNames.of(shown.state())}"
         data-refused="${shown.banner().refused() ? "true" : null}">
      <p>
        ${shown.banner().text()}@if(link != null) <a href="${Links.ownPage(link.path())}">${link.label()}</a>@endif.
        @if(shown.state() != null)
          <span class="sub">Now @template.parts.badge(state = shown.state()) ${shown.reason()}</span>
        @endif
      </p>
      <button class="plain" type="button" aria-label="Dismiss">×</button>
    </div>
  @endif
</div>
