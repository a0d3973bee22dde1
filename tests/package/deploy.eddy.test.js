const assert = require('node:assert/strict');
const { execFileSync, spawn } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const path = require('node:path');
const { test } = require('node:test');
const { needs, temporaryFolder } = require('../support');

const deploy = path.resolve(__dirname, '../../deploy');
const render = () =>
  execFileSync('kubectl', ['kustomize', `${deploy}/kubernetes`], { encoding: 'utf8', env: { PATH: process.env.PATH } });

test('the manifests render, and leave time for the drain', needs('kubectl'), () => {
  const manifests = render();
  const kinds = Array.from(manifests.matchAll(/^kind: (\w+)/gm), (match) => match[1]);
  assert.deepEqual(kinds.sort(), ['Deployment', 'HorizontalPodAutoscaler', 'PodDisruptionBudget', 'Service']);
  const [grace, pause, drain] = ['GracePeriodSeconds: ', ' seconds: ', '--drain='].map((key) =>
    Number(new RegExp(`${key}(\\d+)`).exec(manifests)[1]),
  );
  assert.ok(grace > pause + drain);
});

test('the service answers what the manifests ask of it, and drains on SIGTERM', needs('kubectl'), async (t) => {
  const manifests = render();
  const args = /args:\n((?: +- .*\n)+)/.exec(manifests)[1].match(/(?<=- ).*/g);
  const service = spawn(process.execPath, args, {
    cwd: deploy,
    env: { PORT: '0', HOST: '127.0.0.1' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => service.kill('SIGKILL'));
  const [line] = await Promise.race([
    once(service.stdout, 'data'),
    once(service, 'exit').then(() => assert.fail('it exited')),
  ]);
  const port = Number(/\d+/.exec(line));
  const routes = new Set(manifests.match(/(?<=path: )\/\w+/g));
  assert.deepEqual([...routes].sort(), ['/healthz', '/metrics', '/readyz']);
  for (const route of routes) {
    const [response] = await once(http.get({ host: '127.0.0.1', port, path: route, agent: false }), 'response');
    assert.equal(response.resume().statusCode, 200, route);
  }
  service.kill('SIGTERM');
  assert.deepEqual(await once(service, 'exit'), [0, null]);
});

function describeLimits() {
  const fs = require('node:fs');
  // Each waits for a writer that never comes, and so takes a thread.
  for (let i = 0; i < 40; i++) fs.readFile('fifo', () => {});
  const threads = () =>
    fs
      .readdirSync('/proc/self/task')
      .filter((id) => fs.readFileSync(`/proc/self/task/${id}/comm`, 'utf8') === 'eddy-files\n').length;
  const report = () => {
    console.log(
      JSON.stringify([
        require('node:os').availableParallelism(),
        require('node:v8').getHeapStatistics().heap_size_limit,
        threads(),
      ]),
    );
    process.exit();
  };
  const wait = () => (threads() >= 8 ? setTimeout(report, 50) : setImmediate(wait));
  wait();
}

test("the heap, the pool and availableParallelism follow the cgroup's limits", needs('unshare'), (t) => {
  const files = {
    cgroup: '0::/\n',
    'limits/cgroup.controllers': 'cpu memory\n',
    'limits/cpu.max': '50000 100000\n',
    'limits/memory.max': `${2 ** 29}\n`,
    'limits/memory.high': 'max\n',
  };
  const cwd = temporaryFolder(t, files);
  // A namespace in which those files stand in for the kernel's.
  const script = 'mkfifo fifo; mount --bind limits /sys/fs/cgroup; mount --bind cgroup /proc/$$/cgroup; exec "$@"';
  const args = [
    '--map-root-user',
    '--mount',
    'sh',
    '-ec',
    script,
    'sh',
    process.execPath,
    '-e',
    `(${describeLimits})()`,
  ];
  const [cores, heap, threads] = JSON.parse(execFileSync('unshare', args, { cwd, timeout: 60_000 }));
  assert.deepEqual([cores, threads], [1, 8]);
  assert.ok(heap < 2 ** 29, `${heap}`);
});
