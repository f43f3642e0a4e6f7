// The conformance suite cannot send a key. This adds one, and passes all else on as it is, Host and Origin included.
const http = require('node:http');

const proxy = http.createServer((request, response) => {
  const headers = {...request.headers, authorization: 'Bearer ' + process.env.ROUSE_KEY};
  request.pipe(http.request(process.env.ROUSE_URL + request.url, {method: request.method, headers}, reply => {
    response.writeHead(reply.statusCode, reply.headers);
    reply.pipe(response);
  }));
});
proxy.listen(0, '127.0.0.1', () => console.log('Listening on ' + proxy.address().port + '.'));
