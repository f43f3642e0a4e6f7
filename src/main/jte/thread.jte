@import dev.rouse.dashboard.ThreadPages
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.delivery.api.DeliveryView
@import dev.rouse.inbox.Threads
@import dev.rouse.paging.Page
@import java.util.List
@import java.util.Map
@import java.util.UUID
@param PageContext context
@param String threadKey
@param Page<Threads.Entry> page
@param Map<UUID, DeliveryView> unsettled
@param List<String> members
@template.parts.layout(context = context, section = "Threads", title = "Thread " + threadKey, body = @`
<div class="heading">
  <h1><span class="quiet">Thread</span> ${threadKey}</h1>
  <a class="button" href="${Links.to("/ui/deliveries", "thread_key", threadKey)}">Its deliveries</a>
</div>
@template.parts.pager(context = context, page = page, first = "Latest messages", next = "Earlier messages")
<section class="card">
  @if(page.items().isEmpty())
    @template.parts.empty(title = "No messages in this thread", body = @`
      <p>A thread key is matched exactly. Look for it in <a href="/ui/threads">the list</a>, or begin the thread below.</p>
    `)
  @else
    <ol class="rows">
      @for(int i = page.items().size() - 1; i >= 0; i--)
        !{var entry = page.items().get(i);}
        <li id="m-${entry.id().toString()}" class="message">
          <header>
            <b>@template.parts.name(agent = entry.from())</b>
            @template.parts.labels(message = entry.message())
            <span class="sub end">@template.parts.time(at = entry.createdAt())</span>
          </header>
          @template.parts.message(from = entry.from(), message = entry.message(), limit = 2_000)
          @for(var delivery : entry.deliveries().stream().limit(ThreadPages.MAX_RECIPIENTS).toList())
            @template.parts.response(delivery = delivery, details = unsettled.get(delivery.id()))
          @endfor
          @if(entry.deliveries().size() > ThreadPages.MAX_RECIPIENTS)
            <a class="sub" href="${Links.trigger(entry.id())}">All ${Formats.number(entry.deliveries().size())} recipients</a>
          @endif
        </li>
      @endfor
    </ol>
  @endif
</section>
@if(context.isFirstPage())
  <section id="compose" class="card padded">
    @template.parts.post(context = context, action = "/ui/threads/messages", body = @`
      <input type="hidden" name="thread_key" value="${threadKey}">
      <div class="filters">
        <label class="whole">Write as admin <textarea name="content" rows="3" required></textarea></label>
        <label>To <input name="to" value="${members.isEmpty() ? null : members.get(0)}" list="members" autocapitalize="none" required></label>
        <datalist id="members">@for(var member : members)<option value="${member}"></option>@endfor</datalist>
        <button class="primary">Send</button>
      </div>
    `)
  </section>
@endif
`)
