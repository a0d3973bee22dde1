const assert = require('node:assert/strict');
const querystring = require('node:querystring');
const { test } = require('node:test');
const url = require('node:url');

test('a URL is normalized and split into its parts', () => {
  const parsed = new URL('../b c?q=é#h', 'HTTPS://u:p@Bücher.example:8443/x/y/z');
  assert.equal(parsed.href, 'https://u:p@xn--bcher-kva.example:8443/x/b%20c?q=%C3%A9#h');
  const { origin, username, password, host, port, pathname, search, hash } = parsed;
  assert.deepEqual(
    [origin, username, password, host, port, pathname, search, hash],
    [`https://${host}`, 'u', 'p', 'xn--bcher-kva.example:8443', '8443', '/x/b%20c', '?q=%C3%A9', '#h'],
  );
  assert.equal(url.domainToUnicode(parsed.hostname), 'bücher.example');
  assert.throws(() => new URL('//a'), { code: 'ERR_INVALID_URL', input: '//a' });
  assert.deepEqual([URL.canParse('a:'), URL.parse('no')], [true, null]);
});

test('a URL and its search parameters follow each other', () => {
  const parsed = new URL('http://a/?z=1&y=2#h');
  const { searchParams } = parsed;
  searchParams.append('y', 'a b&');
  searchParams.sort();
  assert.equal(parsed.href, 'http://a/?y=2&y=a+b%26&z=1#h');
  parsed.search = 'k=%ff+%41';
  parsed.port = 'bad';
  assert.deepEqual([...searchParams, parsed.port], [['k', '\ufffd A'], '']);
});

test('any path survives the trip through a file URL', () => {
  for (const path of ['/a b/é#?%.js', '/back\\slash\n', '/folder/']) {
    assert.equal(url.fileURLToPath(url.pathToFileURL(path).href), path);
  }
  assert.throws(() => url.fileURLToPath('file:///a%2Fb'), { code: 'ERR_INVALID_FILE_URL_PATH' });
});

test('the legacy API parses, formats and resolves', () => {
  const parsed = url.parse('http://u:p@Host.example:81/a b?x=1&x=2#h', true);
  assert.deepEqual(
    [parsed.auth, parsed.host, parsed.path, parsed.query.x],
    ['u:p', 'host.example:81', '/a%20b?x=1&x=2', ['1', '2']],
  );
  assert.equal(url.format({ protocol: 'http', hostname: '::1', query: { a: 'é' } }), 'http://[::1]?a=%C3%A9');
  assert.equal(url.resolve('/one/two/three', '../four?q'), '/one/four?q');
});

test('querystring keeps repeated keys, bad escapes and __proto__', () => {
  const parsed = querystring.parse('a=1&a=b+c&bad=%zz&__proto__=x&flag');
  assert.deepEqual(Object.entries(parsed), [
    ['a', ['1', 'b c']],
    ['bad', '%zz'],
    ['__proto__', 'x'],
    ['flag', ''],
  ]);
  assert.equal(querystring.stringify({ a: [1, 'é'], b: null }, ';', ':'), 'a:1;a:%C3%A9;b:');
});

test('URLPattern matches named groups, wildcards and optional parts', () => {
  const pattern = new URLPattern('http{s}?://:site.example.com/books/:id(\\d+)/:page?\\?*');
  const { hostname, pathname, search } = pattern.exec('https://shop.example.com/books/12?a=b');
  assert.deepEqual(
    { ...hostname.groups, ...pathname.groups, ...search.groups },
    { site: 'shop', id: '12', page: undefined, 0: 'a=b' },
  );
  assert.equal(pattern.test('https://shop.example.com/books/x'), false);
  assert.equal(pattern.pathname, '/books/:id(\\d+)/:page?');
  assert.equal(new URLPattern({ pathname: '/É/*' }, { ignoreCase: true }).test({ pathname: '/É/A/b' }), true);
  assert.equal(new URLPattern('b/:x', 'http://h/a/').test('/a/b/c', 'http://h'), true);
  assert.throws(() => new URLPattern({ pathname: '/:a/:a' }), { code: 'ERR_INVALID_URL_PATTERN' });
});
