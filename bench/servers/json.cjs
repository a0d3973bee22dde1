require('./listen.cjs')(
  require('node:http').createServer((req, res) => {
    const chunks = [];
    req
      .on('data', (chunk) => chunks.push(chunk))
      .on('end', () => {
        const order = JSON.parse(Buffer.concat(chunks).toString());
        res.setHeader('Content-Type', req.headers['content-type']);
        res.end(JSON.stringify({ total: order.count * order.price, path: req.url }));
      });
  }),
);
