// The rows of the benchmark. A unit that ends in "/s" is better high, and the others low.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import net from 'node:net';
import { promisify } from 'node:util';

const TICKS_A_SECOND = 100;
const IDLE_CONNECTIONS = 10_000;
const REQUEST = 'GET / HTTP/1.1\r\nHost: localhost\r\n\r\n';

let options;

const call = ([program, ...args]) =>
  promisify(execFile)(program, args, { ...options, timeout: 60_000, killSignal: 'SIGKILL' });

const startTime = (program) => async (runtime) => {
  const times = [];
  for (let i = 0; i < 9; i++) {
    // Timed by a shell, as starting a child from this process would cost as much as the start itself.
    const { stdout } = await call([
      'bash',
      '-c',
      'a=$EPOCHREALTIME; "$@" >&2 && echo $a $EPOCHREALTIME',
      '-',
      ...runtime,
      ...program,
    ]);
    const [start, end] = stdout.split(' ');
    times.push((end - start) * 1000);
  }
  return times.sort((a, b) => a - b)[4];
};

async function startMemory(runtime) {
  const { stderr } = await call(['/usr/bin/time', '-f', '%M', ...runtime, 'starts/empty.cjs']);
  return stderr.trim().split('\n').at(-1) / 1024;
}

/** The server has one core, and whatever loads it the other. */
async function serving(runtime, program, use) {
  const server = spawn('taskset', ['-c', '0', ...runtime, `servers/${program}.cjs`], {
    ...options,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(server, 'exit');
  try {
    const [port] = await once(server.stdout, 'data', { signal: AbortSignal.timeout(20_000) });
    return await use(server.pid, Number(port));
  } finally {
    server.kill('SIGKILL');
    await exited;
  }
}

function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_A_SECOND;
}

/** Per second of the server's own CPU time, so that a saturated wrk hides no difference. */
const requestRate = (program, script) => (runtime) =>
  serving(runtime, program, async (pid, port) => {
    const url = `${program === 'tls' ? 'https' : 'http'}://127.0.0.1:${port}/users/42?view=full`;
    const wrk = [
      'taskset',
      '-c',
      '1',
      'wrk',
      '-t1',
      '-c64',
      '-d2s',
      ...(script ? ['-s', `servers/${script}.lua`] : []),
      url,
    ];
    await call(wrk);
    const before = cpuSeconds(pid);
    const { stdout } = await call(wrk);
    if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(stdout);
    return /(\d+) requests in/.exec(stdout)[1] / (cpuSeconds(pid) - before);
  });

const idleMemory = (runtime) =>
  serving(runtime, 'hello', async (pid, port) => {
    const clients = [];
    try {
      while (clients.length < IDLE_CONNECTIONS) {
        const client = net.connect(port, '127.0.0.1').on('error', () => {});
        clients.push(client);
        client.write(REQUEST);
        await once(client, 'data');
      }
      return /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;
    } finally {
      for (const client of clients) client.resetAndDestroy();
    }
  });

const tailLatency = (runtime) =>
  serving(runtime, 'express', async (_pid, port) =>
    Number((await call(['taskset', '-c', '1', process.execPath, 'support/steady-load.mjs', port])).stdout),
  );

const jobRate = (file) => async (runtime) =>
  Number((await call([...runtime, `jobs/${file}`])).stdout.trim().split('\n').at(-1));

export function listRows(folder) {
  const quiet = { DO_NOT_TRACK: '1', DENO_NO_UPDATE_CHECK: '1', NO_COLOR: '1' };
  options = { cwd: folder, env: { ...process.env, ...quiet, NODE_ENV: 'production' } };
  const jobs = readdirSync(`${folder}/jobs`).filter((file) => file !== 'measure.cjs');
  return [
    ['start-empty', 'ms', startTime(['starts/empty.cjs'])],
    ['start-express', 'ms', startTime(['starts/express.cjs'])],
    ['start-memory', 'MB', startMemory],
    ['http-hello', 'req/s', requestRate('hello')],
    ['http-pipelined', 'req/s', requestRate('hello', 'pipelined')],
    ['http-json-post', 'req/s', requestRate('json', 'post')],
    ['http-express', 'req/s', requestRate('express')],
    ['http-fastify', 'req/s', requestRate('fastify')],
    ['https-hello', 'req/s', requestRate('tls')],
    ['http-10k-idle', 'MB', idleMemory],
    ['http-browser-headers', 'req/s', requestRate('headers', 'browser')],
    ['http-new-connections', 'req/s', requestRate('hello', 'close')],
    ['http-static-files', 'req/s', requestRate('static')],
    ['http-reverse-proxy', 'req/s', requestRate('proxy')],
    ['http-p99-at-5k', 'ms', tailLatency],
    ...jobs.map((file) => [file.replace('.cjs', ''), 'op/s', jobRate(file)]),
  ].map(([name, unit, measure]) => ({ name, unit, measure }));
}
