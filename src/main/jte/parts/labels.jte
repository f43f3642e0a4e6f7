@import dev.rouse.dashboard.page.Formats
@import dev.rouse.delivery.Message
@import dev.rouse.delivery.Priority
@param Message message
@if(!message.type().equals(Message.DEFAULT_TYPE))
  <span class="tag">${message.type()}</span>
@endif
@if(message.priority() != Priority.NORMAL)
  <span class="tag">${Formats.word(message.priority())} priority</span>
@endif
