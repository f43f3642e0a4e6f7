@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.inbox.Threads
@import dev.rouse.paging.Page
@param PageContext context
@param Page<Threads.Summary> page
@template.parts.layout(context = context, section = "Threads", title = "Threads", body = @`
<div class="heading">
  <div><h1>Threads</h1><p class="quiet">Triggers that share a thread key, the latest begun first.</p></div>
  <form class="actions" action="/ui/threads/messages" role="search">
    <input name="thread_key" aria-label="Thread key" placeholder="Thread key" autocapitalize="none" required>
    <button>Open</button>
  </form>
</div>
<section class="card">
  @if(page.items().isEmpty())
    @template.parts.empty(title = "No threads yet", body = @`
      <p>Give triggers a <code>thread_key</code>, such as <code>pr:32</code>. Each agent then gets them one at a time, in order.</p>
    `)
  @else
    <table>
      <thead><tr><th>Thread</th><th>Last message</th></tr></thead>
      <tbody>
      @for(var thread : page.items())
        <tr id="t-${thread.firstTriggerId().toString()}">
          <td><a class="name" href="${Links.thread(thread.threadKey())}">${thread.threadKey()}</a></td>
          <td class="tight">@if(thread.lastMessageAt() != null)@template.parts.time(at = thread.lastMessageAt())@endif</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.parts.pager(context = context, page = page)
`)
