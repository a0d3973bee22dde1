// Polling with await: the timer that would end the wait gets no turn. Run it with `eddy --doctor`.
const giveUpAt = Date.now() + 1000;
let isReady = false;

async function waitUntilReady() {
  while (!isReady && Date.now() < giveUpAt) await null;
}

setTimeout(() => {
  isReady = true;
}, 10);
waitUntilReady();
