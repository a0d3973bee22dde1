// --doctor-report: keeps figures over time, and writes them as one page that needs nothing else.
import { load } from 'eddy:library';
import { absolute } from 'native:module_resolver';
import { writeStandard } from 'native:process';
import { kSampleMilliseconds } from 'native:sampler';
import { now } from 'native:timing';
import { phaseCounts } from 'native:watchdog';
import { saveDiagnostic } from '../diagnostics/output-file.ts';
import { setInterval } from '../loop/timers.ts';
import { atFinalExit } from '../process/exit.ts';
import { process } from '../process/process.ts';
import { findings } from './findings.ts';
import { readLanes } from './lanes.ts';
import { collectSamples, type FlameNode, flame } from './samples.ts';

interface Row {
  seconds: number;
  delayMs: number;
  queued: number[];
  rssMb: number;
  heapMb: number;
}

const INTERVAL_MS = 50;
const MOST_ROWS = 2000;

let rows: Row[] = [];
let readingsPerRow = 1;
let readings = 0;
let lastReadAt = 0;

const worstOf = (a: Row, b: Row): Row => ({
  seconds: b.seconds,
  delayMs: Math.max(a.delayMs, b.delayMs),
  queued: a.queued.map((count, i) => Math.max(count, b.queued[i])),
  rssMb: Math.max(a.rssMb, b.rssMb),
  heapMb: Math.max(a.heapMb, b.heapMb),
});

/** A long run keeps as many rows as a short one, each the worst of a longer stretch. */
function read(): void {
  const time = now();
  const { rss, heapUsed } = process.memoryUsage();
  const delayMs = lastReadAt === 0 ? 0 : Math.max(time - lastReadAt - INTERVAL_MS, 0);
  const row = {
    seconds: time / 1000,
    delayMs,
    queued: readLanes().map(({ queued }) => queued),
    rssMb: rss / 2 ** 20,
    heapMb: heapUsed / 2 ** 20,
  };
  lastReadAt = time;
  rows.push(readings++ % readingsPerRow === 0 ? row : worstOf(rows.pop() ?? row, row));
  if (rows.length < MOST_ROWS) return;
  rows = Array.from({ length: MOST_ROWS / 2 }, (_, i) => worstOf(rows[2 * i], rows[2 * i + 1]));
  readingsPerRow *= 2;
}

function toTree(name: string, { value, children }: FlameNode): object {
  return { name, value, children: [...children].map((child) => toTree(...child)) };
}

function page(): string {
  const seconds = now() / 1000;
  const counts = phaseCounts();
  const looks = counts.reduce((sum, [, count]) => sum + count, 0) || 1;
  const data = {
    command: [process.argv0, ...process.argv.slice(1)],
    pid: process.pid,
    seconds,
    findings: [...findings.values()],
    rows,
    lanes: readLanes().map(({ name }) => name),
    phases: counts.map(([name, count]) => [name, (seconds * count) / looks]),
    flame: toTree('all', flame.root),
    sampleMilliseconds: kSampleMilliseconds,
  };
  const { script, style } = load('asset/doctor-page');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Eddy doctor</title>
<style>${style}</style>
<body>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
`;
}

export function recordFor(name: string): void {
  // The processes of a cluster would otherwise write over each other.
  const isOneOfMany = process.send !== undefined;
  const path = absolute(isOneOfMany ? name.replace(/(\.html?)?$/, `.${process.pid}$1`) : name);
  flame.isWanted = true;
  read();
  setInterval(read, INTERVAL_MS).unref();
  atFinalExit(() => {
    read();
    collectSamples();
    if (saveDiagnostic(path, page())) writeStandard(2, `eddy doctor: wrote ${path}\n`);
  });
}
