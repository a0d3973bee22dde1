// A service with the routes that the manifests beside it probe and scrape. Run it with --drain.
const http = require('node:http');
const metrics = require('eddy:metrics');

let isReady = true;
process.on('SIGTERM', () => {
  isReady = false;
});

const routes = new Map([
  ['/', () => [200, 'Hello from Eddy\n']],
  // Any answer shows that the loop turns. Check no dependency here: a restart would not mend one.
  ['/healthz', () => [200, 'ok\n']],
  ['/readyz', () => (isReady ? [200, 'ready\n'] : [503, 'draining\n'])],
  ['/metrics', () => [200, metrics.prometheus(), 'text/plain; version=0.0.4']],
]);

const server = http.createServer((request, response) => {
  const route = routes.get(request.url.split('?')[0]);
  const [status, body, type = 'text/plain; charset=utf-8'] = route?.() ?? [404, 'not found\n'];
  response.writeHead(status, { 'content-type': type }).end(body);
});

server.listen(Number(process.env.PORT ?? 8080), process.env.HOST, () => {
  console.log(`listening on ${server.address().port}`);
});
