@import dev.rouse.dashboard.page.NoticeLinks
@import dev.rouse.delivery.Message
@param String from
@param Message message
@param int limit
@param boolean unfolded = false
@if(message.subject() != null)
  <h3>${message.subject()}</h3>
@endif
@if(message.content() != null)
  @template.parts.text(text = message.content(), limit = limit, code = false)
@endif
@if(message.payload() != null && unfolded)
  @template.parts.text(text = message.payload().text(), limit = limit)
@elseif(message.payload() != null)
  <details>
    <summary>Payload</summary>
    @template.parts.text(text = message.payload().text(), limit = limit)
  </details>
@elseif(message.subject() == null && message.content() == null)
  <p class="quiet">No content.</p>
@endif
!{var links = NoticeLinks.of(from, message);}
@if(!links.isEmpty())
  <p class="dotted">@for(var link : links)<span><a href="${link.path()}">${link.label()}</a></span>@endfor</p>
@endif
