@import gg.jte.Content
@param String title
@param Content body
<div class="empty">
  <h3>${title}</h3>
  ${body}
</div>
