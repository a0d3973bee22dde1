const assert = require('node:assert/strict');
const { test } = require('node:test');
const { addAbortListener, getEventListeners, once, setMaxListeners } = require('node:events');
const { transferableAbortController } = require('node:util');
const { run } = require('../support');

test('a listener is added once, however many others there are', () => {
  const target = new EventTarget();
  setMaxListeners(0, target);
  const calls = [];
  const listeners = Array.from({ length: 40 }, (_, n) => () => calls.push(n));
  for (const listener of [...listeners, ...listeners]) target.addEventListener('x', listener);
  for (const listener of listeners.slice(2)) target.removeEventListener('x', listener);
  target.dispatchEvent(new Event('x'));
  assert.deepEqual(calls, [0, 1]);
});

test('an event can be canceled and stopped', () => {
  const target = new EventTarget();
  target.addEventListener('x', {
    handleEvent(event) {
      event.preventDefault();
      event.stopImmediatePropagation();
    },
  });
  target.addEventListener('x', assert.fail);
  const event = new CustomEvent('x', { cancelable: true, detail: 1 });
  assert.equal(target.dispatchEvent(event), false);
  assert.deepEqual([event.target, event.currentTarget, event.detail, event.isTrusted], [target, null, 1, false]);
});

test('a signal removes a listener, and addAbortListener cannot be stopped', (t) => {
  const target = new EventTarget();
  const controller = new AbortController();
  const { signal } = controller;
  const listener = t.mock.fn();
  signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
  target.addEventListener('x', () => {}, { signal });
  addAbortListener(signal, listener);
  controller.abort();
  assert.deepEqual(
    [getEventListeners(target, 'x'), listener.mock.callCount(), signal.reason.name],
    [[], 1, 'AbortError'],
  );
});

test('AbortSignal.any takes the first reason, whether or not it is listened to', () => {
  const [first, second] = [new AbortController(), new AbortController()];
  const quiet = AbortSignal.any([first.signal, second.signal]);
  const heard = AbortSignal.any([quiet]);
  const reasons = [];
  heard.onabort = () => reasons.push(heard.reason);
  second.abort('earlier');
  first.abort('later');
  assert.deepEqual([quiet.reason, reasons], ['earlier', ['earlier']]);
});

test('a timeout that only a listener waits for survives collection', () => {
  const script = `AbortSignal.any([AbortSignal.timeout(20)]).onabort = (event) => { console.log(event.target.reason.name); clearInterval(timer); };
    const timer = setInterval(gc, 1);`;
  assert.equal(run(['--expose-gc', '-e', script]).stdout, 'TimeoutError\n');
});

test('a transferable signal aborts on the other side', async () => {
  const controller = transferableAbortController();
  const copy = structuredClone(controller.signal, { transfer: [controller.signal] });
  const keepAlive = setInterval(() => {}, 1000);
  controller.abort('stop');
  await once(copy, 'abort');
  clearInterval(keepAlive);
  assert.equal(copy.reason, 'stop');
});

test('DOMException has its legacy code, a stack and a clone', () => {
  const error = structuredClone(new DOMException('slow', 'TimeoutError'));
  assert.ok(error instanceof DOMException && error instanceof Error);
  assert.deepEqual([error.code, error.stack.split('\n')[0]], [DOMException.TIMEOUT_ERR, 'TimeoutError: slow']);
});
