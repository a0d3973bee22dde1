const assert = require('node:assert/strict');
const { BlockList, SocketAddress, isIP } = require('node:net');
const { test } = require('node:test');

test('isIP tells the version', () => {
  const texts = ['1.2.3.4', '::1', 'fe80::1%eth0', '::ffff:1.2.3.4', '01.2.3.4', '1.2.3', ':::', '1.2.3.4\0', ''];
  assert.deepEqual(texts.map(isIP), [4, 6, 6, 6, 0, 0, 0, 0, 0]);
});

test('a BlockList covers addresses, ranges and subnets, in both spellings of IPv4', () => {
  const list = new BlockList();
  list.addAddress('1.1.1.1');
  list.addRange('2.0.0.1', '2.0.0.9');
  list.addRange('2.0.0.2', '2.0.0.3');
  list.addSubnet('fd00::', 8, 'ipv6');
  const covered = (ip) => list.check(ip, `ipv${isIP(ip)}`);
  assert.deepEqual(['1.1.1.1', '::ffff:1.1.1.1', '2.0.0.9', 'fdff::1'].map(covered), [true, true, true, true]);
  assert.deepEqual(['1.1.1.2', '2.0.0.0', '2.0.0.10', 'fe00::'].map(covered), [false, false, false, false]);
  const copy = new BlockList();
  copy.fromJSON(JSON.stringify(list));
  assert.deepEqual(copy.rules.toSorted(), list.rules.toSorted());
  list.removeAddress('1.1.1.1');
  assert.equal(covered('1.1.1.1'), false);
  assert.throws(() => list.addRange('1.0.0.2', '1.0.0.1'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('a clone of a BlockList shares its rules', () => {
  const list = new BlockList();
  const clone = structuredClone(list);
  list.addCIDR('10.0.0.0/8');
  assert.equal(clone.check('10.9.9.9'), true);
});

test('SocketAddress parses and checks', () => {
  assert.deepEqual(SocketAddress.parse('[1:0::]:81').toJSON(), {
    address: '1::',
    port: 81,
    family: 'ipv6',
    flowlabel: 0,
  });
  assert.equal(SocketAddress.parse('example.test:81'), undefined);
  assert.throws(() => new SocketAddress({ address: '::1' }), { code: 'ERR_INVALID_ADDRESS' });
});
