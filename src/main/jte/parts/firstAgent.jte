@import dev.rouse.dashboard.page.PageContext
@param PageContext context
@template.parts.empty(title = "Add your first agent", body = @`
  <p>An agent is anything that Rouse wakes: a service, a command or an AI agent. Give it a name and an address, and then send it a test trigger from its page.</p>
  <pre class="code">curl -X PUT <span data-origin>$ROUSE_URL</span>/api/v1/agents/reviewer \
  -H "Authorization: Bearer ${context.keyFile() == null ? "$ROUSE_ADMIN_KEY" : "$(cat '" + context.keyFile() + "')"}" \
  -H "Content-Type: application/json" \
  -d '{"transport": {"type": "http", "url": "http://localhost:9000/wake"}}'</pre>
  <p>Commands are declared in <code>rouse.yaml</code>. The <a href="/swagger-ui.html">API docs</a> have every field.</p>
`)
