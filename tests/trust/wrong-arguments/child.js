// child.js MODULE...: searches every function of the modules. The file "progress" always names the call in hand.
const { openSync, writeSync } = require('node:fs');
const { prepare } = require('./examples.js');
const { Search } = require('./search.js');
const { subjectsOf } = require('./subjects.js');

const progress = openSync('../progress', 'w');
const [nextTurn, exit] = [setImmediate, process.reallyExit];
let calls = 0;

function announce(text) {
  calls++;
  writeSync(progress, `${text}\n`, 0);
}

function survive() {
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    process.removeAllListeners(event).on(event, () => {});
  }
}

async function main() {
  Error.stackTraceLimit = 0;
  for (const module of process.argv.slice(2)) {
    survive();
    await prepare(module);
    for await (const subject of subjectsOf(module)) {
      await new Search(subject, announce).run();
      survive();
      await new Promise((resolve) => nextTurn(resolve));
    }
  }
  announce(`done after ${calls} calls`);
  exit(0);
}

main().catch((error) => {
  announce(`The search failed: ${error}`);
  exit(1);
});
