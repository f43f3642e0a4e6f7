@import dev.rouse.dashboard.Questions
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.paging.Page
@param PageContext context
@param Page<Questions.Question> page
@template.parts.layout(context = context, section = "Answers", title = "Answers", body = @`
<div><h1>Awaiting an answer</h1><p class="quiet">Deliveries to manual agents, oldest first. The first answer stands.</p></div>
@for(var question : page.items())
  !{var delivery = question.delivery();}
  <section id="d-${delivery.id().toString()}" class="card">
    <header>
      <a class="name" href="${Links.delivery(delivery.id())}"><span class="quiet">${delivery.from()} →</span> ${delivery.to()}</a>
      <span class="sub dotted">
        @if(delivery.workflowId() != null)<span><a href="${Links.workflow(delivery.workflowId())}">a workflow's task</a></span>@endif
        @if(delivery.threadKey() != null)<span><a href="${Links.thread(delivery.threadKey())}">${delivery.threadKey()}</a></span>@endif
        <span>asked @template.parts.time(at = delivery.createdAt())</span>
        <span>expires @template.parts.time(at = delivery.expiresAt())</span>
      </span>
    </header>
    <div class="padded">
      @template.parts.message(from = delivery.from(), message = question.message(), limit = 20_000, unfolded = true)
      @template.parts.answer(context = context, delivery = delivery)
    </div>
  </section>
@endfor
@if(page.items().isEmpty())
  <section class="card">
    @template.parts.empty(title = "Nothing awaits an answer", body = @`
      <p>A trigger or a workflow's task for an agent whose transport is <code>manual</code> waits here.</p>
    `)
  </section>
@endif
@template.parts.pager(context = context, page = page)
`)
