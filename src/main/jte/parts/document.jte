@import gg.jte.Content
@param String title
@param Content body
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Rouse</title>
  <link rel="icon" href="/ui/assets/logo.svg">
  <link rel="stylesheet" href="/ui/assets/base.css">
  <link rel="stylesheet" href="/ui/assets/parts.css">
  <link rel="stylesheet" href="/ui/assets/figures.css">
  <script type="module" blocking="render" src="/ui/assets/main.js"></script>
</head>
<body>
${body}
</body>
</html>
