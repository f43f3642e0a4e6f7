@import dev.rouse.problem.Problem
@param Problem problem
@template.parts.document(title = problem.status().getReasonPhrase(), body = @`
<main class="alone">
  <a class="brand" href="/"><img src="/ui/assets/logo.svg" alt="" width="32" height="32">Rouse</a>
  <div class="card padded">
    <h1>${problem.status().getReasonPhrase()}</h1>
    <p id="problem">${problem.detail()}.</p>
    <a class="button" href="/">Go to the overview</a>
  </div>
</main>
`)
