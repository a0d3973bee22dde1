const assert = require('node:assert/strict');
const { test } = require('node:test');

test('Headers joins, sorts and trims, and keeps cookies apart', () => {
  const headers = new Headers([
    ['B', ' 1 '],
    ['b', '2'],
    ['Set-Cookie', 'x=1'],
    ['set-cookie', 'y=2'],
    ['a', 'é'],
  ]);
  assert.deepEqual(
    [...headers],
    [
      ['a', 'é'],
      ['b', '1, 2'],
      ['set-cookie', 'x=1'],
      ['set-cookie', 'y=2'],
    ],
  );
  assert.deepEqual(new Headers(headers).getSetCookie(), ['x=1', 'y=2']);
  assert.equal(headers.get('__proto__'), null);
});

test('Headers refuses what would break out of its line', () => {
  for (const pair of [
    ['a b', '1'],
    ['a:', '1'],
    ['a', '1\r\nb: 2'],
    ['a', '\0'],
    ['a', '€'],
  ])
    assert.throws(() => new Headers([pair]), TypeError);
  assert.throws(() => Response.redirect('http://localhost/').headers.set('a', '1'), { message: 'immutable' });
});

test('a body is read once, in any form', async () => {
  const bodies = () => [
    'é',
    Buffer.from('é'),
    new Blob(['é']),
    new Blob(['é']).stream(),
    (async function* () {
      yield 'é';
    })(),
  ];
  for (const body of bodies()) {
    const response = new Response(body);
    assert.deepEqual([...(await response.clone().bytes())], [0xc3, 0xa9]);
    assert.equal(await response.text(), 'é');
    assert.deepEqual([response.bodyUsed, response.body.locked], [true, true]);
    await assert.rejects(response.text(), TypeError);
  }
});

test('a body keeps the bytes that it was given', async () => {
  const bytes = Buffer.from('abc');
  const response = new Response(bytes);
  const clone = response.clone();
  bytes.fill(0);
  (await response.bytes()).fill(0);
  assert.equal(await clone.text(), 'abc');
});

test('json skips a byte order mark', async () => {
  assert.deepEqual(await new Response(Buffer.from('\ufeff[1]')).json(), [1]);
});

test('a Request made from another takes its body and follows its signal', async () => {
  const controller = new AbortController();
  const first = new Request('http://localhost/a#b', {
    method: 'post',
    body: new URLSearchParams({ q: 'a b' }),
    signal: controller.signal,
  });
  const second = new Request(first, { redirect: 'manual' });
  controller.abort();
  assert.deepEqual(
    [first.bodyUsed, second.method, second.redirect, second.signal.aborted],
    [true, 'POST', 'manual', true],
  );
  assert.equal((await second.formData()).get('q'), 'a b');
});

test('bad requests and responses are refused', () => {
  const url = 'http://localhost/';
  for (const init of [
    { body: 'a' },
    { method: 'TRACE' },
    { method: 'a b' },
    { mode: 'x' },
    { method: 'PUT', body: new ReadableStream() },
  ]) {
    assert.throws(() => new Request(url, init), TypeError);
  }
  assert.throws(() => new Request('/relative'), TypeError);
  assert.throws(() => new Response('a', { status: 204 }), TypeError);
  assert.throws(() => new Response('a', { status: 99 }), RangeError);
});

test('a form survives encoding and parsing', async () => {
  const form = new FormData();
  const bytes = Uint8Array.from({ length: 256 }, (_, n) => n);
  form.append('say "hi"', 'é\n--');
  form.append('file', new Blob([bytes], { type: 'image/png' }), 'naïve\r\n".png');
  form.append('empty', '');
  const parsed = await new Response(form).formData();
  const file = parsed.get('file');
  assert.deepEqual([...parsed.keys()], ['say "hi"', 'file', 'empty']);
  assert.deepEqual(
    [parsed.get('say "hi"'), file.name, file.type, await file.bytes()],
    ['é\r\n--', 'naïve\r\n".png', 'image/png', bytes],
  );
});

test('a form that is cut short is an error, unlike an empty one', async () => {
  const empty = new Response(new FormData());
  const body = '--b\r\nContent-Disposition: form-data; name="a"\r\n\r\nvalue';
  await assert.rejects(
    new Response(body, { headers: { 'content-type': 'multipart/form-data; boundary=b' } }).formData(),
    TypeError,
  );
  assert.deepEqual([...(await empty.formData())], []);
});

test('data: and blob: URLs need no network', async () => {
  const response = await fetch('data:text/html;base64,w6k#fragment');
  assert.deepEqual([response.headers.get('content-type'), await response.text()], ['text/html', 'é']);
  const url = URL.createObjectURL(new Blob(['abcdef']));
  assert.equal(await (await fetch(url, { headers: { range: 'bytes=1-2' } })).text(), 'bc');
  URL.revokeObjectURL(url);
  await assert.rejects(fetch(url), TypeError);
});
