// A peer that vanishes at any byte of an exchange costs one error, and leaves nothing open.
const assert = require('node:assert/strict');
const { once } = require('node:events');
const https = require('node:https');
const net = require('node:net');
const { test } = require('node:test');
const { ask, echo, head, listen, serve } = require('../http/support.js');
const { authority } = require('../tls/certificates.js');
const { identity } = require('../tls/support.js');

const BODY = '3;a=b\r\nabc\r\n0\r\nSum: 3\r\n\r\n';
const REQUESTS = head('POST /', 'Transfer-Encoding: chunked', 'Expect: 100-continue') + BODY + head('GET /');
const RESPONSE = `HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n${BODY}`;

const ignore = () => {};
const closed = (emitter) => emitter.closed || new Promise((resolve) => emitter.on('close', resolve));

for (const leave of ['resetAndDestroy', 'end']) {
  const sendPart = (socket, bytes, size) =>
    socket.on('error', ignore).write(bytes.slice(0, size), () => socket[leave]());

  test(`a server outlives ${leave} at every byte`, async (t) => {
    const responses = [];
    const { target, server } = await serve(t, (request, response) => {
      responses.push(closed(response));
      echo(request, response);
    });
    for (let size = 0; size <= REQUESTS.length; size++) {
      const client = net.connect(target).resume();
      const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
      sendPart(client, REQUESTS, size);
      await closed(socket);
    }
    await Promise.all(responses);
    assert.equal((await ask({ ...target, method: 'POST' }, 'alive')).body, 'alive');
  });

  test(`clients report ${leave} at every byte`, async (t) => {
    let size;
    const server = net.createServer((socket) => socket.once('data', () => sendPart(socket, RESPONSE, size)));
    const { target, url } = await listen(t, server);
    for (size = 0; size < RESPONSE.length; size++) {
      await assert.rejects(ask(target), { code: /^(ECONNRESET|HPE_INVALID_EOF_STATE)$/ });
      await assert.rejects(async () => (await fetch(url)).text(), TypeError);
    }
  });

  for (const direction of ['up', 'down']) {
    test(`both ends of HTTPS outlive ${leave} anywhere on the way ${direction}`, async (t) => {
      const origin = await listen(t, https.createServer(identity(), echo));
      let allowance;
      const relay = net.createServer((near) => {
        const far = net.connect(origin.target);
        const [from, to] = direction === 'up' ? [near, far] : [far, near];
        let left = allowance;
        for (const socket of [near, far])
          socket.on('error', ignore).on('close', () => (socket === near ? far : near).end());
        to.pipe(from);
        from.on('data', (chunk) => {
          if (left >= chunk.length) to.write(chunk);
          else if (left >= 0) to.write(chunk.subarray(0, left), () => to.destroyed || to[leave]());
          left -= chunk.length;
        });
      });
      const { target } = await listen(t, relay);
      const options = { ...target, method: 'POST', protocol: 'https:', ca: authority.cert, agent: new https.Agent() };
      let response;
      for (allowance = 0; !response; allowance += allowance < 7 ? 1 : 101) {
        response = await ask(options, 'whole').catch((error) =>
          assert.match(error.code, /^(ECONNRESET|EPIPE|ERR_SSL_)/),
        );
      }
      assert.equal(response.body, 'whole');
      assert.ok(allowance > 500);
      await Promise.all(origin.sockets.map(closed));
    });
  }
}
