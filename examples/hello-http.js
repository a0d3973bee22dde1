// A hello server. Set PORT to choose the port; 0 takes a free one.
const http = require('node:http');

const server = http.createServer((_request, response) => {
  response.setHeader('Content-Type', 'text/plain');
  response.end('Hello from Eddy\n');
});

server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
