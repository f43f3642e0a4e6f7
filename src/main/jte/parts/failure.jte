@import dev.rouse.dashboard.page.Formats
@import dev.rouse.failure.Failure
@param Failure error
<p><span class="tag">${Formats.word(error.category())}</span> <span class="error">${error.message()}</span></p>
<p class="sub dotted">
  @if(error.httpStatus() != null)<span>HTTP ${error.httpStatus()}</span>@endif
  @if(error.exitCode() != null)<span>exit code ${error.exitCode()}</span>@endif
  @if(error.errorType() != null)<span>${error.errorType()}</span>@endif
  <span>${error.retryable() ? "retryable" : "not retryable"}</span>
  @if(error.mayHaveRun())<span>may have run</span>@endif
  <span>rule: ${error.rule()}</span>
</p>
@if(error.detail() != null && !error.detail().equals(error.message()))
  <details>
    <summary>Output</summary>
    @template.parts.text(text = error.detail())
  </details>
@endif
