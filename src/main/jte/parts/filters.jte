@import dev.rouse.dashboard.DeliveryList
@import dev.rouse.dashboard.Search
@import dev.rouse.dashboard.page.Formats
@import dev.rouse.delivery.State
@import dev.rouse.failure.Category
@import dev.rouse.json.EnumNames
@param String path
@param DeliveryList list
@param boolean byState = false
!{var filter = list.filter();}
<form id="filters" class="filters" action="${path}" role="search">
  <div class="search">
    <input type="search" name="q" value="${list.query()}" maxlength="200" aria-label="Search" placeholder="Id, source id or text" autocapitalize="none">
    <button>Search</button>
    @if(list.isNarrowed(byState ? 0 : 1))
      <a class="button plain" href="${path}">Clear</a>
    @endif
  </div>
  <%-- On a phone the fields would fill the first screen, so they are folded away until one is wanted or set. --%>
  @if(Search.fields(filter).size() <= (byState ? 0 : 1))
    <label id="unfold"><input type="checkbox" value=""> Show the filter</label>
  @endif
  @if(byState)
    <label>State
      <select name="state">
        <option value="">Any</option>
        @for(State state : State.values())
          <option value="${EnumNames.of(state)}" selected="${state == filter.state()}">${Formats.word(state)}</option>
        @endfor
      </select>
    </label>
  @else
    <input type="hidden" name="state" value="${EnumNames.of(filter.state())}">
  @endif
  <label>To <input name="to" value="${filter.to()}" placeholder="Any agent" autocapitalize="none"></label>
  <label>From <input name="from" value="${filter.from()}" placeholder="Any agent" autocapitalize="none"></label>
  <label>Category
    <select name="category">
      <option value="">Any</option>
      @for(Category category : Category.values())
        <option value="${EnumNames.of(category)}" selected="${category == filter.category()}">${Formats.word(category)}</option>
      @endfor
    </select>
  </label>
  <label>Thread <input name="thread_key" value="${filter.threadKey()}" placeholder="Any thread" autocapitalize="none"></label>
  <label>Type <input name="type" value="${filter.type()}" placeholder="Any type" autocapitalize="none"></label>
  <label class="moment">Accepted since (UTC) <input type="datetime-local" step="any" name="since" value="${Search.inField(filter.since())}"></label>
  <label class="moment">Accepted before (UTC) <input type="datetime-local" step="any" name="until" value="${Search.inField(filter.until())}"></label>
  <div class="actions">
    <button id="apply">Filter</button>
    <%-- In this form, so that they go by what is typed, whether it has been applied or not. --%>
    @if(filter.state() != null && list.query().isEmpty() && !list.page().items().isEmpty())
      @if(filter.state() == State.RETRYING || !filter.state().isOpen())
        <button class="primary end" formaction="/ui/bulk/retry" name="list" value="${path}">Retry all…</button>
      @endif
      @if(filter.state().isOpen())
        <button class="${filter.state() == State.RETRYING ? null : "end"}" formaction="/ui/bulk/cancel" name="list" value="${path}">Cancel all…</button>
      @endif
    @endif
  </div>
</form>
