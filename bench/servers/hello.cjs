require('./listen.cjs')(
  require('node:http').createServer((_req, res) => {
    res.writeHead(200, { 'Content-Type': 'text/plain', 'Content-Length': 12 });
    res.end('Hello World!');
  }),
);
