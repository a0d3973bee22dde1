const assert = require('node:assert/strict');
const { test } = require('node:test');
const events = require('node:events');

const { EventEmitter } = events;

test('an emit calls the listeners that were there when it began', () => {
  const emitter = new EventEmitter();
  const calls = [];
  const [second, third, late] = ['second', 'third', 'late'].map((name) => () => calls.push(name));
  emitter
    .once('x', () => emitter.off('x', second).prependListener('x', late))
    .on('x', second)
    .on('x', third);
  emitter.emit('x');
  emitter.emit('x');
  assert.deepEqual(calls, ['second', 'third', 'late', 'third']);
});

test('any name is an event, and a name with no listeners is forgotten', () => {
  const emitter = new EventEmitter();
  assert.equal(emitter.emit('toString'), false);
  emitter.once('__proto__', () => {});
  assert.deepEqual(emitter.eventNames(), ['__proto__']);
  assert.equal(emitter.emit('__proto__'), true);
  assert.deepEqual([emitter.eventNames(), Object.keys(emitter._events)], [[], []]);
});

test('an unheard error is thrown, after its monitors have seen it', () => {
  const seen = [];
  const emitter = new EventEmitter().on(events.errorMonitor, (error) => seen.push(error));
  assert.throws(() => emitter.emit('error', 'text'), { code: 'ERR_UNHANDLED_ERROR', context: 'text' });
  assert.deepEqual(seen, ['text']);
});

test('captureRejections turns a rejection into an error event', async () => {
  const emitter = new EventEmitter({ captureRejections: true }).on('x', () => Promise.reject(new Error('no')));
  emitter.emit('x');
  assert.equal((await events.once(emitter, 'error'))[0].message, 'no');
});

test('too many listeners cause one warning', async () => {
  const emitter = new EventEmitter().setMaxListeners(1);
  for (let i = 0; i < 4; i++) emitter.on('x', () => {});
  const [{ name, count }] = await events.once(process, 'warning');
  assert.deepEqual([name, count], ['MaxListenersExceededWarning', 2]);
});

test('once and on leave no listener behind', async () => {
  const emitter = new EventEmitter();
  const controller = new AbortController();
  const waiting = events.once(emitter, 'x', { signal: controller.signal });
  controller.abort();
  await assert.rejects(waiting, { code: 'ABORT_ERR' });
  const iterator = events.on(emitter, 'x', { close: ['done'] });
  emitter.emit('x', 1, 2);
  emitter.emit('done');
  assert.deepEqual(await Array.fromAsync(iterator), [[1, 2]]);
  assert.deepEqual(emitter.eventNames(), []);
});
