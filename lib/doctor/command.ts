// `eddy doctor PID`: examines a running process, and prints what it finds.
import { summon, threadName } from 'native:examine';
import { writeStandard } from 'native:process';
import fs from '../node/fs.ts';
import { process } from '../process/process.ts';
import type { RealmState } from './examination.ts';
import { printable } from './findings.ts';
import { describeKinds, type LaneState } from './lanes.ts';

interface Answer {
  isBlocked: boolean;
  phase: string;
  binding: string;
  delays: number[];
  utilization: number;
  utilizationSinceStart: number;
  rss: number;
  lanes: LaneState[];
  /** Null while the process is inside a native call. */
  realm: RealmState | null;
}

const USAGE = 'usage: eddy doctor PID [--json]\n\nExamines a running Eddy process of the same user.\n';
const MOST_SHOWN = 40;

const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;
const percent = (share: number): string => `${Math.round(share * 100)}%`;

function readProc(path: string): string {
  try {
    return fs.readFileSync(`/proc/${path}`, 'utf8') as string;
  } catch {
    return ''; // It has ended, or never was.
  }
}

const ownerOf = (pid: number | 'self') => /^Uid:\s+\d+\s+(\d+)/m.exec(readProc(`${pid}/status`))?.[1];

/** The answer, or why there is none. */
function examine(pid: number): Answer | string {
  const owner = ownerOf(pid);
  if (owner === undefined) return `there is no process ${pid}`;
  if (owner !== ownerOf('self')) return `process ${pid} belongs to another user (uid ${owner}). Run this as that user`;
  const threads = fs.readdirSync(`/proc/${pid}/task`) as string[];
  const thread = threads.find((id) => id !== String(pid) && readProc(`${pid}/task/${id}/comm`) === `${threadName}\n`);
  if (thread === undefined)
    return `process ${pid} (${readProc(`${pid}/comm`).trim()}) is not Eddy, so it was left alone`;
  const answer = summon(pid, Number(thread));
  return answer === ''
    ? `process ${pid} did not answer. It may be stopped, or in another network namespace`
    : JSON.parse(answer);
}

function toReport(
  pid: number,
  { isBlocked, phase, binding, delays, utilization, utilizationSinceStart, rss, lanes, realm }: Answer,
) {
  const sorted = delays.toSorted((a, b) => a - b);
  const stack = realm?.stack ?? [];
  return {
    pid,
    command: realm?.command ?? readProc(`${pid}/cmdline`).split('\0').slice(0, -1),
    uptimeSeconds: realm?.uptimeSeconds ?? null,
    state: isBlocked ? 'blocked' : stack.length > 0 ? 'running' : 'idle',
    phase,
    nativeCall: realm === null ? binding || 'a built-in of V8, such as JSON.parse, or its garbage collector' : null,
    stack,
    loop: {
      medianDelayMs: sorted[sorted.length >> 1],
      maxDelayMs: sorted[sorted.length - 1],
      utilization,
      utilizationSinceStart,
    },
    lanes,
    rss,
    heap: realm?.heap ?? null,
    keptAliveBy: realm?.keptAliveBy ?? null,
  };
}

function format(report: ReturnType<typeof toReport>): string {
  const { pid, command, state, phase, nativeCall, stack, loop, lanes, rss, heap, keptAliveBy } = report;
  const now =
    state === 'idle'
      ? ['idle, waiting for I/O or a timer']
      : [`${state}, in the ${phase} phase`, ...stack.map((frame) => `  at ${frame}`)];
  if (nativeCall !== null) now.push(`  inside ${nativeCall}`);
  const delay =
    state === 'blocked'
      ? `over ${loop.maxDelayMs} ms`
      : `${loop.medianDelayMs.toFixed(1)} ms (at worst ${loop.maxDelayMs.toFixed(1)} ms)`;
  const unknown = 'not known until the native call returns';
  const holders = keptAliveBy
    ?.slice(0, MOST_SHOWN)
    .map(
      ({ kind, detail, createdAt, count }) =>
        `${count > 1 ? `${count} x ` : ''}${kind} ${detail}${createdAt ? `, created at ${createdAt}` : ''}`,
    );
  if (keptAliveBy && keptAliveBy.length > MOST_SHOWN)
    holders?.push(`and ${keptAliveBy.length - MOST_SHOWN} more: --json lists them all`);
  const sections = {
    'Running now': now,
    Loop: [
      `delay ${delay}`,
      `utilisation ${percent(loop.utilization)} now, ${percent(loop.utilizationSinceStart)} since the start`,
    ],
    'Pool lanes': lanes.map(
      (lane) =>
        `${lane.name.padEnd(5)} ${lane.running} of ${lane.limit} threads busy, ${lane.queued} waiting${lane.kinds.length > 0 ? `: ${describeKinds(lane)}` : ''}`,
    ),
    Memory: [
      `resident ${megabytes(rss)}`,
      `heap ${heap ? `${megabytes(heap.used)} of a limit of ${megabytes(heap.limit)}` : unknown}`,
    ],
    'Kept alive by': holders?.length === 0 ? ['nothing but the code that is running'] : (holders ?? [unknown]),
  };
  const body = Object.entries(sections).map(
    ([title, lines]) => `\n${title}\n${lines.map((line) => `  ${line}\n`).join('')}`,
  );
  return printable(`Process ${pid}: ${command.join(' ')}\n${body.join('')}`);
}

export function run(words: string[]): void {
  const [pid, ...stray] = words.filter((word) => word !== '--json');
  if (!/^[1-9]\d{0,8}$/.test(pid ?? '') || stray.length > 0) {
    const isAsked = pid === '--help' || pid === '-h';
    writeStandard(isAsked ? 1 : 2, USAGE);
    process.exitCode = isAsked ? 0 : 2;
    return;
  }
  const answer = examine(Number(pid));
  if (typeof answer === 'string') {
    writeStandard(2, printable(`eddy doctor: ${answer}.\n`));
    process.exitCode = 1;
    return;
  }
  const report = toReport(Number(pid), answer);
  writeStandard(1, words.includes('--json') ? `${JSON.stringify(report, null, 2)}\n` : format(report));
}
