@import dev.rouse.dashboard.Wording
@import dev.rouse.delivery.Message
@import dev.rouse.delivery.Priority
@param Message message
<span class="tag">${message.type()}</span>
@if(message.priority() != Priority.NORMAL)
  <span class="tag">${Wording.word(message.priority())} priority</span>
@endif
