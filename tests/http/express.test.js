const assert = require('node:assert/strict');
const { test } = require('node:test');
const express = require('express');
const { temporaryFolder } = require('../support');
const { ask, serve } = require('./support.js');

test('an Express app routes, parses bodies, serves files and reports errors', async (t) => {
  const app = express()
    .use(express.json({ limit: 100 }), express.static(temporaryFolder(t, { 'page.txt': '0123456789' })))
    .post('/users/:name', (request, response) => response.cookie('seen', 1).json([request.params.name, request.body]))
    .get('/old', (_, response) => response.redirect('/new'))
    .use((error, _request, response, _next) => response.status(error.status).send(error.type));
  const { target } = await serve(t, app);
  const get = (path, headers) => ask({ ...target, path, headers });
  const post = (body) =>
    ask({ ...target, method: 'POST', path: '/users/zo%C3%AB', headers: { 'Content-Type': 'application/json' } }, body);

  const created = await post('{"age":3}');
  assert.deepEqual([created.body, created.headers['set-cookie']], ['["zoë",{"age":3}]', ['seen=1; Path=/']]);
  assert.equal((await post('{')).body, 'entity.parse.failed');
  assert.equal((await post(' '.repeat(200))).statusCode, 413);
  const page = await get('/page.txt');
  assert.equal(page.body, '0123456789');
  assert.equal((await get('/page.txt', { 'If-None-Match': page.headers.etag })).statusCode, 304);
  assert.equal((await get('/page.txt', { Range: 'bytes=2-4' })).body, '234');
  assert.equal((await get('/old')).headers.location, '/new');
  assert.equal((await get('/missing')).statusCode, 404);
});
