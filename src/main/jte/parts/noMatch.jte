@param String path
@template.parts.empty(title = "Nothing matches", body = @`
  <p>Agent names and thread keys must be whole. <a href="${path}">Clear the filter</a> to see everything.</p>
`)
