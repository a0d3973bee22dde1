const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run } = require('../support');

test('EventSource parses events, reconnects from the last id, and stops at a refusal', () => {
  const script = String.raw`
    const server = http.createServer(({ headers }, response) => {
      if (headers['last-event-id'] === '7') return response.writeHead(204).end();
      response.setHeader('content-type', 'text/event-stream');
      response.end(': note\r\nretry: 1\r\ndata: a\r\ndata:é\r\n\r\nevent: named\nid: 7\ndata: b\n\ndata: unfinished');
    }).listen(0, '127.0.0.1', () => {
      const source = new EventSource('http://127.0.0.1:' + server.address().port);
      const seen = [];
      for (const type of ['message', 'named']) source.addEventListener(type, (event) => seen.push(event.data));
      source.onerror = () => {
        if (source.readyState !== EventSource.CLOSED) return;
        console.log(JSON.stringify(seen));
        server.close().closeAllConnections();
      };
    });`;
  assert.deepEqual(JSON.parse(run(['--experimental-eventsource', '-e', script]).stdout), ['a\né', 'b']);
});
