@import dev.rouse.dashboard.Spending
@param Spending spending
<p class="budget">
  <meter value="${spending.shareOfBudget()}" low="0.8" high="0.999" optimum="0" aria-label="Budget spent"></meter>
  <span>${spending.describeBudget()}</span>
</p>
