// Parsing request targets and reading their queries, as routers do.
const assert = require('node:assert');
const querystring = require('node:querystring');
const COUNT = 200_000;
require('./measure.cjs')(() => {
  for (let i = 0; i < COUNT; i++) {
    const url = new URL(`/api/v1/items/${i}?page=${i % 9}&q=red+shoes&sort=price%2Casc`, 'https://shop.example.com');
    assert.ok(url.searchParams.get('sort') === querystring.parse(url.search.slice(1)).sort);
    assert.ok(new URL(url.href).pathname === url.pathname);
  }
  return COUNT;
});
