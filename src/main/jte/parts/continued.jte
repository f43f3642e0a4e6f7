@import dev.rouse.dashboard.Wording
@param int failures
@if(failures > 0)
  <span class="badge continued">${Wording.count(failures, "failure", "failures")} continued</span>
@endif
