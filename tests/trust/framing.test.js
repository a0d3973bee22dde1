// A message that two parsers could read differently is refused, and so is one that is too large.
const assert = require('node:assert/strict');
const { test } = require('node:test');
const { ask, dial, head, serve, serveBytes, statusesIn } = require('../http/support.js');

const CHUNKED = 'Transfer-Encoding: chunked';
const post = (fields, body = '0\r\n\r\n') => head('POST /', ...fields) + body;

/** Header lines and a body, for a request or a response. */
const AMBIGUOUS = {
  'a length and chunks': [['Content-Length: 5', CHUNKED]],
  'chunks and a length': [[CHUNKED, 'Content-Length: 5']],
  'two lengths': [['Content-Length: 5', 'Content-Length: 0']],
  'a list of lengths': [['Content-Length: 5, 5']],
  'a signed length': [['Content-Length: +5']],
  'a length beyond 64 bits': [['Content-Length: 18446744073709551621']],
  'a space before the colon': [['Transfer-Encoding : chunked']],
  'a folded line': [['Transfer-Encoding:', ' chunked']],
  'a bare LF': [[`Name: a\n${CHUNKED}`]],
  'a bare CR': [[`Name: a\r${CHUNKED}`]],
  'a NUL': [['Name: a\0b', CHUNKED]],
  'a chunk size with a prefix': [[CHUNKED], '0x1\r\na\r\n0\r\n\r\n'],
  'a chunk size beyond 64 bits': [[CHUNKED], '10000000000000001\r\na\r\n0\r\n\r\n'],
  'a chunk longer than its size': [[CHUNKED], '1\r\nabc0\r\n\r\n'],
  'a bare LF in a chunk extension': [[CHUNKED], '1;a\nb\r\na\r\n0\r\n\r\n'],
};

const REFUSED = [
  ...Object.entries(AMBIGUOUS).map(([name, parts]) => [name, post(...parts), 400]),
  ['chunks that are not the last coding', post([`${CHUNKED}, gzip`]), 400],
  ['no host', 'GET / HTTP/1.1\r\n\r\n', 400],
  ['a long target', head(`GET /${'a'.repeat(17_000)}`), 431],
  ['a long header', post([`Name: ${'a'.repeat(17_000)}`]), 431],
  ['a long trailer', post([CHUNKED], `0\r\nName: ${'a'.repeat(17_000)}\r\n\r\n`), 431],
  ['a long chunk extension', post([CHUNKED], `1;${'a'.repeat(17_000)}\r\n`), 413],
];

for (const [name, request, status] of REFUSED) {
  test(`a server refuses ${name}`, async (t) => {
    const { target } = await serve(t, (request, response) => request.resume().on('end', () => response.end()));
    assert.deepEqual(statusesIn(await dial(target, request + head('GET /smuggled')).ended), [status]);
  });
}

for (const [name, [fields, body = '0\r\n\r\n']] of Object.entries({
  ...AMBIGUOUS,
  'a long header': [[`Name: ${'a'.repeat(70_000)}`]],
  'a body cut short': [['Content-Length: 9']],
})) {
  test(`http.request refuses ${name}`, async (t) => {
    const { target } = await serveBytes(t, `HTTP/1.1 200 OK\r\n${fields.join('\r\n')}\r\n\r\n${body}`);
    await assert.rejects(ask(target), { code: /^(HPE_|ECONNRESET)/ });
  });

  test(`fetch refuses ${name}`, async (t) => {
    const { url } = await serveBytes(t, `HTTP/1.1 200 OK\r\n${fields.join('\r\n')}\r\n\r\n${body}`);
    await assert.rejects(async () => (await fetch(url)).text(), TypeError);
  });
}
