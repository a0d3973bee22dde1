const fs = require('node:fs');
fs.writeFileSync('page.txt', 'x'.repeat(20_000));
const server = require('node:http').createServer((_req, res) => {
  fs.stat('page.txt', (_error, { size }) =>
    fs.createReadStream('page.txt').pipe(res.writeHead(200, { 'Content-Length': size })),
  );
});
require('./listen.cjs')(server);
