@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import gg.jte.Content
@import java.util.List
@import java.util.Map
@param PageContext context
@param String section
@param String title
@param Content body
@param boolean live = true
@template.parts.document(title = title, body = @`
<a class="skip button" href="#main">Skip to content</a>
<header class="top">
  <a class="brand" href="/"><img src="/ui/assets/logo.svg" alt="" width="24" height="24">Rouse</a>
  <nav aria-label="Sections">
    @for(var link : List.of(
        Map.entry("Overview", "/"), Map.entry("Retries", "/ui/retries"), Map.entry("Failed", "/ui/failed"),
        Map.entry("Deliveries", "/ui/deliveries"), Map.entry("Answers", "/ui/answers"), Map.entry("Agents", "/ui/agents"),
        Map.entry("Workflows", "/ui/workflows"), Map.entry("Threads", "/ui/threads"),
        Map.entry("Schedules", "/ui/schedules"), Map.entry("Hooks", "/ui/hooks"), Map.entry("Inbox", Links.inbox("admin"))))
      <a href="${link.getValue()}" aria-current="${link.getKey().equals(section) ? "page" : null}">${link.getKey()}</a>
    @endfor
  </nav>
  <span id="pulse" role="status"></span>
  <form method="post" action="/logout">
    <input type="hidden" name="_csrf" value="${context.csrf()}">
    <button class="plain">Log out</button>
  </form>
</header>
<main id="main" data-now="${context.now().toString()}" data-live="${live ? "true" : null}">
${body}
</main>
@template.parts.banner(shown = context.banner())
`)
