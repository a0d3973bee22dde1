// A reverse proxy, with its origin in the same process.
const http = require('node:http');
const origin = http.createServer((_req, res) => res.end('Hello World!'));
const agent = new http.Agent({ keepAlive: true });
const proxy = http.createServer((req, res) => {
  const options = {
    host: '127.0.0.1',
    port: origin.address().port,
    path: req.url,
    method: req.method,
    headers: req.headers,
    agent,
  };
  req.pipe(http.request(options, (answer) => answer.pipe(res.writeHead(answer.statusCode, answer.headers))));
});
origin.listen(0, '127.0.0.1', () => require('./listen.cjs')(proxy));
