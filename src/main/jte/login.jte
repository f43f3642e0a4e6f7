@import dev.rouse.dashboard.page.PageContext
@param PageContext context
@param String next
@param boolean refused
@param boolean undone
@template.parts.document(title = "Log in", body = @`
<main class="alone">
  <h1 class="brand"><img src="/ui/assets/logo.svg" alt="" width="32" height="32">Rouse</h1>
  <div class="card padded">
    @template.parts.post(context = context, action = "/login", next = next, body = @`
      <input name="username" value="admin" autocomplete="username" hidden>
      @if(undone)
        <input type="hidden" name="undone" value="true">
        <p class="callout warn" role="alert">Your login had ended, so nothing was done. Log in, and then try it again.</p>
      @endif
      <label>Admin key <input type="password" name="key" autocomplete="current-password" required autofocus></label>
      @if(refused)
        <p class="error" role="alert">That is not the admin key. An agent's key does not open the dashboard.</p>
      @endif
      <button class="primary">Log in</button>
    `)
  </div>
  @if(context.keyFile() == null)
    <p class="sub">The key is the value of <code>ROUSE_ADMIN_KEY</code>.</p>
  @else
    <p class="sub">The key is in <code>${context.keyFile()}</code>.</p>
  @endif
</main>
`)
