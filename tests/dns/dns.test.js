const assert = require('node:assert/strict');
const dgram = require('node:dgram');
const dns = require('node:dns');
const { once } = require('node:events');
const { test } = require('node:test');
const { promisify } = require('node:util');

const u16 = (number) => [number >> 8, number & 255];
const u32 = (number) => [0, 0, ...u16(number)];
const text = (string) => [string.length, ...Buffer.from(string)];
const name = (host) => [...host.split('.').flatMap(text), 0];

// Method, type on the wire, record data and what the method gives.
const CASES = [
  ['resolve4', 1, [10, 0, 0, 1], ['10.0.0.1']],
  ['resolve6', 28, [...Array(15).fill(0), 2], ['::2']],
  ['resolveNs', 2, name('ns.test'), ['ns.test']],
  ['resolveCname', 5, name('other.test'), ['other.test']],
  ['resolvePtr', 12, name('host.test'), ['host.test']],
  ['resolveMx', 15, [...u16(5), ...name('mail.test')], [{ exchange: 'mail.test', priority: 5, type: 'MX' }]],
  ['resolveTxt', 16, [...text('a'), ...text('bc')], [['a', 'bc']]],
  [
    'resolveSrv',
    33,
    [...[1, 2, 3].flatMap(u16), ...name('s.test')],
    [{ name: 's.test', port: 3, priority: 1, weight: 2, type: 'SRV' }],
  ],
  [
    'resolveCaa',
    257,
    [0, ...text('issue'), ...Buffer.from('ca.test')],
    [{ critical: 0, issue: 'ca.test', type: 'CAA' }],
  ],
  ['resolveTlsa', 52, [3, 1, 1, 9], [{ certUsage: 3, selector: 1, match: 1, data: Uint8Array.of(9).buffer }]],
  [
    'resolveNaptr',
    35,
    [...u16(1), ...u16(2), ...['s', 'SIP', ''].flatMap(text), ...name('r.test')],
    [{ flags: 's', service: 'SIP', regexp: '', replacement: 'r.test', order: 1, preference: 2 }],
  ],
  [
    'resolveSoa',
    6,
    [...name('ns.test'), ...name('me.test'), ...[1, 2, 3, 4, 5].flatMap(u32)],
    { nsname: 'ns.test', hostmaster: 'me.test', serial: 1, refresh: 2, retry: 3, expire: 4, minttl: 5 },
  ],
];

/** Names that start with "missing", "empty" or "silent" are answered as they say. */
function reply(query) {
  const end = query.indexOf(0, 12) + 5;
  const type = query.readUInt16BE(end - 4);
  const label = query.toString('latin1', 13, 13 + query[12]);
  if (label === 'silent') return undefined;
  const data = CASES.find(([, code]) => code === type)[2];
  const answer =
    label === 'missing' || label === 'empty'
      ? []
      : [0xc0, 12, ...u16(type), 0, 1, ...u32(60), ...u16(data.length), ...data];
  const header = [query[0], query[1], 0x81, label === 'missing' ? 0x83 : 0x80, 0, 1, 0, answer.length && 1, 0, 0, 0, 0];
  return Buffer.from([...header, ...query.subarray(12, end), ...answer]);
}

async function resolverOnLoopback(t, Resolver = dns.promises.Resolver, options = undefined) {
  const server = dgram.createSocket('udp4', (query, { port }) => reply(query) && server.send(reply(query), port));
  t.after(() => server.close());
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const resolver = new Resolver(options);
  resolver.setServers([`127.0.0.1:${server.address().port}`]);
  return resolver;
}

for (const [method, , , expected] of CASES) {
  test(`${method} gives its records, by promise and by callback`, async (t) => {
    assert.partialDeepStrictEqual(await (await resolverOnLoopback(t))[method]('a.test'), expected);
    const resolver = await resolverOnLoopback(t, dns.Resolver);
    assert.partialDeepStrictEqual(await promisify(resolver[method]).call(resolver, 'a.test'), expected);
  });
}

test('addresses come with their TTL when asked, and a reverse query gives names', async (t) => {
  const resolver = await resolverOnLoopback(t);
  assert.deepEqual(await resolver.resolve4('a.test', { ttl: true }), [{ address: '10.0.0.1', ttl: 60 }]);
  assert.deepEqual(await resolver.reverse('192.0.2.1'), ['host.test']);
});

test('failures carry their code', async (t) => {
  const resolver = await resolverOnLoopback(t);
  await assert.rejects(resolver.resolve4('missing.test'), { message: 'queryA ENOTFOUND missing.test' });
  await assert.rejects(resolver.resolveMx('empty.test'), {
    code: 'ENODATA',
    syscall: 'queryMx',
    hostname: 'empty.test',
  });
  const waiting = resolver.resolve4('silent.test');
  resolver.cancel();
  await assert.rejects(waiting, { code: 'ECANCELLED' });
  const impatient = await resolverOnLoopback(t, undefined, { timeout: 1, tries: 1 });
  await assert.rejects(impatient.resolve4('silent.test'), { code: 'ETIMEOUT' });
});

test('servers are listed as they were set', () => {
  const resolver = new dns.Resolver();
  resolver.setServers(['127.0.0.1:53', '[::1]:5353', '::1']);
  assert.deepEqual(resolver.getServers(), ['127.0.0.1', '[::1]:5353', '::1']);
  assert.throws(() => resolver.setServers(['name.test']), { code: 'ERR_INVALID_IP_ADDRESS' });
});

test('lookup finds localhost, and passes an address through', async () => {
  assert.deepEqual(await promisify(dns.lookup)('localhost', 4), { address: '127.0.0.1', family: 4 });
  assert.deepEqual(await dns.promises.lookup('::1', { all: true }), [{ address: '::1', family: 6 }]);
});
