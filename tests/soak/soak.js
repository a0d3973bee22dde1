// soak.js [MINUTES]: mixed load on loopback. Prints memory and descriptors as it goes, and fails on a wrong answer.
const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const os = require('node:os');
const { text } = require('node:stream/consumers');
const { setTimeout } = require('node:timers/promises');
const { promisify } = require('node:util');
const { Worker } = require('node:worker_threads');
const pem = require('../../bench/support/certificate.cjs');

const endsAt = Date.now() + (process.argv[2] ?? 20) * 60_000;
const folder = fs.mkdtempSync(`${os.tmpdir()}/soak-`);
const echo = (request, response) => request.pipe(response);
const plain = http.createServer(echo).listen(0, '127.0.0.1');
const secure = https.createServer({ key: pem, cert: pem }, echo).listen(0, '127.0.0.1');

async function post(client, server, body, extra) {
  const options = { host: '127.0.0.1', port: server.address().port, method: 'POST', ...extra };
  return text((await once(client.request(options).end(body), 'response'))[0]);
}

// Each gives back what it was given.
const ROUND_TRIPS = {
  http: (body) => post(http, plain, body),
  tls: (body) => post(https, secure, body, { ca: pem, servername: 'localhost', agent: false }),
  fetch: async (body) => (await fetch(`http://127.0.0.1:${plain.address().port}`, { method: 'POST', body })).text(),
  file: (body) => fs.promises.writeFile(`${folder}/a`, body).then(() => text(fs.createReadStream(`${folder}/a`))),
  child: async (body) => (await promisify(execFile)('printf', ['%s', body])).stdout,
  async worker(workerData) {
    const code = 'const { parentPort, workerData } = require("worker_threads"); parentPort.postMessage(workerData);';
    return (await once(new Worker(code, { eval: true, workerData }), 'message'))[0];
  },
};

let count = 0;
async function repeat([name, roundTrip]) {
  while (Date.now() < endsAt) {
    const body = `é${count}`.repeat(1 + (count++ % 2000));
    assert.equal(await roundTrip(body), body, name);
    await setTimeout(name === 'worker' || name === 'child' ? 100 : 5);
  }
}

setInterval(() => {
  const { rss, heapUsed } = process.memoryUsage();
  const descriptors = fs.readdirSync('/proc/self/fd').length;
  console.log(`${count} answers, ${rss >> 20} MB resident, ${heapUsed >> 20} MB of heap, ${descriptors} descriptors`);
}, 30_000).unref();

Promise.all([once(plain, 'listening'), once(secure, 'listening')])
  .then(() => Promise.all(Object.entries(ROUND_TRIPS).map(repeat)))
  .finally(() => {
    fs.rmSync(folder, { recursive: true });
    plain.close();
    secure.close();
  });
