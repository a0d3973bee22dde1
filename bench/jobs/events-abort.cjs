// A controller for each task, joined to a shared signal. One in ten is aborted.
const assert = require('node:assert');
require('./measure.cjs')(() => {
  const count = 50_000;
  const shutdown = new AbortController();
  let aborted = 0;
  const onAbort = () => aborted++;
  for (let i = 0; i < count; i++) {
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, shutdown.signal]);
    signal.addEventListener('abort', onAbort);
    if (i % 10 === 0) controller.abort();
    signal.removeEventListener('abort', onAbort);
  }
  assert.strictEqual(aborted, count / 10);
  return count;
});
