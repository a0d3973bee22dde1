const server = require('node:http').createServer(({ headers }, res) => {
  res.setHeader('Content-Type', 'text/plain');
  res.setHeader('Cache-Control', 'private');
  res.setHeader('Content-Language', headers['accept-language'].slice(0, 2));
  res.end(headers.cookie.slice(-4));
});
require('./listen.cjs')(server);
