// steady-load.mjs PORT: sends requests at a fixed rate, and prints the 99th percentile of their latency in
// milliseconds. Each is timed from when it was due, so a stall counts against every request that it holds up.
import net from 'node:net';

const RATE = 5000;
const WARM_UP = 2 * RATE;
const TOTAL = 5 * RATE;

const latencies = [];
const clients = Array.from({ length: 64 }, () => {
  const due = [];
  const socket = net.connect({ port: process.argv[2], host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
  socket.on('data', (text) => {
    for (const _ of text.matchAll(/HTTP\/1\.1 200/g)) latencies.push(performance.now() - due.shift());
    if (latencies.length < TOTAL) return;
    const measured = latencies.slice(WARM_UP).sort((a, b) => a - b);
    console.log(measured[Math.floor(measured.length * 0.99)]);
    process.exit();
  });
  return { socket, due };
});

const start = performance.now();
const dueAt = (index) => start + (1000 * index) / RATE;
let sent = 0;
(function send() {
  for (; sent < TOTAL && dueAt(sent) <= performance.now(); sent++) {
    const client = clients[sent % clients.length];
    client.due.push(dueAt(sent));
    client.socket.write('GET /users/42?view=full HTTP/1.1\r\nHost: localhost\r\n\r\n');
  }
  if (sent < TOTAL) setImmediate(send);
})();
