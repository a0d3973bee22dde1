// --doctor: sets up the watching, and turns what it sees of the pool and of streams into findings.
import { load } from 'eddy:library';
import { optionValue } from 'native:engine';
import { noteOrigins, hooks as originHooks } from 'native:origins';
import { now } from 'native:timing';
import { hooks, startWatchdog, takeBlock } from 'native:watchdog';
import { refuseOption } from '../diagnostics/bad-option.ts';
import { tracking } from '../loop/context.ts';
import { setInterval } from '../loop/timers.ts';
import { atFinalExit, runFinalTasks } from '../process/exit.ts';
import { onBlocked, onUnblocked } from './blocks.ts';
import { printRepeats, report } from './findings.ts';
import { describeKinds, readLanes } from './lanes.ts';
import { captureStack, type Frame, isProgram, origins } from './places.ts';
import { collectSamples } from './samples.ts';

const DEFAULT_THRESHOLD_MS = 100;
const PROFILE_SLICE_MS = 10_000;
/** Taking a stack costs microseconds, so busy callers get one now and then. */
const JOB_STACK_AGE_MS = 50;
const STACKS_A_SECOND = 1000;
/** A stream is flooded when it holds this many times its highWaterMark, from at least as many refused writes. */
const FLOOD_FACTOR = 64;

const LANE_REMEDIES = {
  files: 'Start fewer file operations at once, or raise UV_THREADPOOL_SIZE if the disk is slow rather than busy.',
  dns: 'Reuse connections with a keep-alive Agent, or use dns.resolve, which needs no thread.',
  cpu: 'Start fewer at once, make each cheaper, or give the process more cores.',
};

const jobStacks = new Map<string, { time: number; stack: Frame[] }>();
const refusedWrites = new WeakMap<object, { count: number; length: number }>();
let allowance = { since: -Infinity, left: 0 };

function noteOrigin(resource: object): void {
  if (allowance.left <= 0 && now() - allowance.since < 1000) return;
  if (allowance.left-- <= 0) allowance = { since: now(), left: STACKS_A_SECOND };
  const frame = captureStack().find(isProgram);
  if (frame !== undefined) origins.set(resource, frame);
}

function noteJob(kind: string): void {
  const time = now();
  if (time - (jobStacks.get(kind)?.time ?? -Infinity) < JOB_STACK_AGE_MS) return;
  const stack = captureStack();
  jobStacks.set(kind, { time, stack: stack.some(isProgram) ? stack : (jobStacks.get(kind)?.stack ?? stack) });
}

function onLaneWaiting(index: number): void {
  const lane = readLanes()[index];
  if (lane.queued === 0) return;
  report(
    {
      kind: 'work waiting',
      summary: `${lane.queued} jobs wait in the ${lane.name} lane, the oldest for ${Math.round(lane.oldestWaitMs)} ms`,
      cause: `All ${lane.running} threads of the lane are busy. It holds ${describeKinds(lane)}.`,
      remedy: LANE_REMEDIES[lane.name],
      stack: jobStacks.get(lane.kinds[0]?.name)?.stack ?? [],
    },
    lane.oldestWaitMs,
  );
}

function noteOverflow(stream: object, length: number, highWaterMark: number): void {
  const refused = refusedWrites.get(stream) ?? { count: 0, length };
  refusedWrites.set(stream, refused);
  // A stream that has drained starts afresh.
  refused.count = length < refused.length && length < 2 * highWaterMark ? 1 : refused.count + 1;
  refused.length = length;
  if (refused.count < FLOOD_FACTOR || length < Math.max(highWaterMark, 1) * FLOOD_FACTOR) return;
  const stack = captureStack();
  if (!stack.some(isProgram)) return;
  refused.count = -Infinity;
  report({
    kind: 'ignored backpressure',
    summary: `a ${stream.constructor.name} holds ${length} unwritten, and its highWaterMark is ${highWaterMark}`,
    cause: 'write() has returned false, and the program goes on writing. It all waits in memory.',
    remedy: "When write() returns false, `await once(stream, 'drain')`; or let stream.pipeline do the writing.",
    stack,
  });
}

export function watch(): void {
  const threshold = Number(optionValue('--doctor') || DEFAULT_THRESHOLD_MS);
  if (!Number.isInteger(threshold) || threshold < 1 || threshold > 3_600_000) {
    refuseOption(`--doctor takes a whole number of milliseconds, from 1 to 3600000. Got: ${optionValue('--doctor')}`);
  }
  hooks.onBlocked = (block, isPrompt) => onBlocked(block, isPrompt, threshold);
  hooks.onUnblocked = (block) => onUnblocked(block, threshold);
  hooks.onLaneWaiting = onLaneWaiting;
  hooks.onFatalSignal = runFinalTasks;
  atFinalExit(() => {
    const block = takeBlock();
    if (block !== undefined) onUnblocked(block, threshold);
    printRepeats();
  });
  const page = optionValue('--doctor-report');
  if (page !== undefined) load('doctor/recording').recordFor(page);
  collectSamples();
  setInterval(collectSamples, PROFILE_SLICE_MS).unref();
  Object.assign(originHooks, { noteHandle: noteOrigin, noteJob });
  Object.assign(tracking, { noteTimer: noteOrigin, noteOverflow });
  noteOrigins();
  startWatchdog(threshold);
}
