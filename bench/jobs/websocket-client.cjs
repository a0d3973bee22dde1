// The WebSocket client, 20 short messages in flight, against a server that echoes frames.
const assert = require('node:assert');
const { createHash } = require('node:crypto');
const { once } = require('node:events');
const text = '{"type":"update","id":12345}';
const reply = Buffer.concat([Buffer.from([0x81, text.length]), Buffer.from(text)]);
const server = require('node:http')
  .createServer()
  .on('upgrade', (request, socket) => {
    const accept = createHash('sha1')
      .update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket.write(
      `HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`,
    );
    // Every frame has the same size, so counting bytes finds them.
    const frameSize = reply.length + 4;
    let unanswered = 0;
    socket.on('data', (bytes) => {
      unanswered += bytes.length;
      socket.write(Buffer.alloc(Math.floor(unanswered / frameSize) * reply.length, reply));
      unanswered %= frameSize;
    });
    server.once('done', () => socket.destroy());
  });
require('./measure.cjs')(async () => {
  const count = 40_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  await once(client, 'open');
  let received = 0;
  client.onmessage = ({ data }) => {
    assert.strictEqual(data, text);
    if (++received === count) server.close().emit('done');
    else if (received + 20 <= count) client.send(text);
  };
  for (let i = 0; i < 20; i++) client.send(text);
  await new Promise((resolve) => client.addEventListener('close', resolve));
  assert.strictEqual(received, count);
  return count;
});
