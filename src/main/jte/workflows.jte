@import dev.rouse.dashboard.page.Formats
@import dev.rouse.dashboard.page.Links
@import dev.rouse.dashboard.page.PageContext
@import dev.rouse.json.EnumNames
@import dev.rouse.paging.Page
@import dev.rouse.workflow.run.WorkflowState
@import dev.rouse.workflow.run.WorkflowSummary
@import java.time.Duration
@param PageContext context
@param WorkflowState state = null
@param Page<WorkflowSummary> page
@template.parts.layout(context = context, section = "Workflows", title = "Workflows", body = @`
<div class="heading">
  <div><h1>Workflows</h1><p class="quiet">Tasks that depend on one another, newest first.</p></div>
  <nav class="tabs" aria-label="State">
    <a href="/ui/workflows" aria-current="${state == null ? "true" : null}">All</a>
    @for(WorkflowState each : WorkflowState.values())
      <a href="${Links.to("/ui/workflows", "state", EnumNames.of(each))}" aria-current="${each == state ? "true" : null}">${Formats.word(each)}</a>
    @endfor
  </nav>
</div>
<section class="card">
  @if(page.items().isEmpty())
    @template.parts.empty(title = state == null ? "No workflows yet" : "No " + Formats.word(state) + " workflows", body = @`
      <p>Post a list of tasks to <code>/api/v1/workflows</code>, and watch it run here. The <a href="/swagger-ui.html">API docs</a> have an example.</p>
    `)
  @else
    <table>
      <thead><tr><th>Workflow</th><th>State</th><th>Started</th></tr></thead>
      <tbody>
      @for(var workflow : page.items())
        <tr id="w-${workflow.id().toString()}">
          <td>
            <a class="name" href="${Links.workflow(workflow.id())}">${Formats.name(workflow)}</a>
            <span class="sub">from ${workflow.from()}</span>
          </td>
          <td>
            @template.parts.badge(state = workflow.state())
            @template.parts.continued(failures = workflow.continuedFailures())
          </td>
          <td class="tight">
            @template.parts.time(at = workflow.createdAt())
            @if(workflow.endedAt() != null)
              <span class="sub">took ${Formats.span(Duration.between(workflow.createdAt(), workflow.endedAt()))}</span>
            @endif
          </td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif
</section>
@template.parts.pager(context = context, page = page)
`)
