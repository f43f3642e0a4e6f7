@import dev.rouse.dashboard.page.Formats
@param int failures
@if(failures > 0)
  <span class="badge continued">${Formats.count(failures, "failure", "failures")} continued</span>
@endif
