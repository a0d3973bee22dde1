// A long computation in one callback. Run it with `eddy --doctor`.
function score() {
  let total = 0;
  for (let i = 1; i < 3e8; i++) total += Math.sqrt(i);
  return total;
}

setTimeout(score, 50);
