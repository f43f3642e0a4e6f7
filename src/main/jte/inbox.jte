@import dev.rouse.access.Caller
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.State
@import dev.rouse.inbox.Inbox
@import dev.rouse.json.EnumNames
@import dev.rouse.paging.Page
@import java.util.Set
@import java.util.UUID
@param PageContext context
@param String name
@param Inbox.Status status
@param Page<Inbox.Item> page
@param Set<UUID> needingAnswer
!{boolean own = name.equals(Caller.ADMIN.name());}
@template.parts.layout(context = context, section = own ? "Inbox" : "Agents", title = "Inbox of " + name, body = @`
<div class="heading">
  <div>
    <h1>Inbox of ${name}</h1>
    <p class="quiet">Oldest first. Looking marks nothing read. Other inboxes are under <a href="/ui/agents">Agents</a>.</p>
  </div>
  <nav class="tabs" aria-label="Status">
    @for(var each : Inbox.Status.values())
      <a href="${Links.to(Links.inbox(name), "status", EnumNames.of(each))}" aria-current="${each == status ? "true" : null}">${Formats.word(each)}</a>
    @endfor
  </nav>
</div>
<section class="card">
  @if(page.items().isEmpty())
    @template.parts.empty(title = status == Inbox.Status.ALL ? "No messages" : "No " + Formats.word(status) + " messages", body = @`
      @if(own)
        <p>Notices of outages, automatic pauses and your own failed triggers arrive here.</p>
      @else
        <p>A message is unread until it is delivered. Send <a href="${Links.agent(name)}">${name}</a> a test trigger to see one.</p>
      @endif
    `)
  @else
    <ul class="rows">
      @for(var item : page.items())
        <li id="m-${item.id().toString()}" class="message">
          <header>
            <b>@template.parts.name(agent = item.from())</b>
            @template.parts.labels(message = item.message())
            @template.parts.badge(state = item.state())
            @if(item.message().threadKey() != null)
              <a class="sub" href="${Links.thread(item.message().threadKey())}">${item.message().threadKey()}</a>
            @endif
            <a class="sub end" href="${Links.delivery(item.id())}">@template.parts.time(at = item.createdAt())</a>
          </header>
          @template.parts.message(from = item.from(), message = item.message(), limit = 2_000)
          @if(needingAnswer.contains(item.id()))
            <p class="sub">Its result is waited for, so it cannot be marked read.</p>
          @elseif(!item.read() && item.state() != State.RUNNING)
            @template.parts.post(context = context, action = Links.inbox(name) + "/read", body = @`
              <button name="id" value="${item.id().toString()}">${item.state().isOpen() ? "Mark read, do not run" : "Mark read"}</button>
            `)
          @endif
        </li>
      @endfor
    </ul>
  @endif
</section>
@template.parts.pager(context = context, page = page)
`)
