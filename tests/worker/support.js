const { Worker } = require('node:worker_threads');

/** Starts a worker that calls `body` with node:worker_threads. */
function start(body, options = {}) {
  return new Worker(`(${body})(require('node:worker_threads'))`, { eval: true, ...options });
}

/** All that a worker says, once it has ended. */
function outcome(worker) {
  const seen = { messages: [] };
  worker.on('message', (message) => seen.messages.push(message));
  worker.on('error', (error) => Object.assign(seen, { error }));
  return new Promise((resolve) => worker.on('exit', (code) => resolve({ ...seen, code })));
}

module.exports = { start, outcome };
