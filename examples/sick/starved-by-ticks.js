// Polling with nextTick: the timer that would end the wait gets no turn. Run it with `eddy --doctor`.
const giveUpAt = Date.now() + 1000;
let isReady = false;

function poll() {
  if (!isReady && Date.now() < giveUpAt) process.nextTick(poll);
}

setTimeout(() => {
  setTimeout(() => {
    isReady = true;
  }, 10);
  poll();
});
