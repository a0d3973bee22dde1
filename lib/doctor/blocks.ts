// Finds the line that blocks the loop: from an interrupt while it still does, and from the profile afterwards.
import { kSampleMilliseconds } from 'native:sampler';
import type { takeBlock } from 'native:watchdog';
import { explainBlock } from './causes.ts';
import { type Finding, report } from './findings.ts';
import { captureStack, type Frame, isProgram, locate } from './places.ts';
import { collectSamples } from './samples.ts';
import { type Chain, listenForChain } from './starvation.ts';

type Block = NonNullable<ReturnType<typeof takeBlock>>;

interface Case {
  id: number;
  stopListening?: () => Chain | undefined;
  /** What was reported while the loop was blocked. */
  verdict?: { finding: Finding | undefined; culprit: string };
}

let current: Case = { id: -1 };

const lengthOf = ({ since, until }: Block): number => (until - since) / 1000;

/** Whether the time goes to loading modules, which a program that is starting has to do. */
function isLoading(stack: Frame[]): boolean {
  const outermost = stack.findLastIndex(isProgram);
  if (outermost < 0 || stack.slice(0, outermost).some(({ file }) => file.startsWith('node:internal/modules/')))
    return true;
  return stack[outermost].name === '' && stack[outermost].file.includes('/node_modules/');
}

function reportBlock(block: Block, stack: Frame[], isOver: boolean): Finding | undefined {
  const summary = `${Math.round(lengthOf(block))} ms${isOver ? '' : ' so far'} in the ${block.phase} phase`;
  return report({ kind: 'blocked loop', summary, stack, ...explainBlock(stack) }, lengthOf(block), block.id);
}

function reportChain(block: Block, { queue, stack }: Chain): Finding | undefined {
  const name = stack.find(isProgram)?.name || 'an anonymous function';
  return report(
    {
      kind: 'starvation',
      summary: `no timer or I/O has run for ${Math.round(lengthOf(block))} ms, since the ${block.phase} phase`,
      cause: `${name} queues itself again and again, through ${queue === 'promise' ? 'promises' : queue}. That queue is emptied before the loop goes on.`,
      remedy: 'Queue the next step with setImmediate, or `await setImmediate()` of node:timers/promises.',
      stack,
    },
    lengthOf(block),
    block.id,
  );
}

function caseOf({ id }: Block): Case {
  if (current.id === id) return current;
  current.stopListening?.();
  current = { id };
  return current;
}

/** Called every few milliseconds at first, with the program's code on the stack. Returns whether it has reported. */
export function onBlocked(block: Block, isPrompt: boolean, threshold: number): boolean {
  const known = caseOf(block);
  if (known.verdict !== undefined) return true;
  if (known.stopListening === undefined) {
    known.stopListening = listenForChain();
    return false;
  }
  const chain = known.stopListening();
  known.stopListening = undefined;
  const interrupted = isPrompt && block.phase !== 'start-up' ? captureStack() : [];
  const stack = chain?.stack ?? blame(block, threshold).at(0) ?? interrupted;
  if (!stack.some(isProgram)) return false;
  known.verdict = {
    finding: chain ? reportChain(block, chain) : reportBlock(block, stack, false),
    culprit: culpritOf(stack),
  };
  return true;
}

/** A stack for the line that most of the block's samples fall on, then for others that are long enough by themselves. */
function blame(block: Block, threshold: number): Frame[][] {
  const counts = (stack: Frame[]): boolean =>
    block.phase === 'start-up' ? !isLoading(stack) : stack.some(isProgram) || stack[0]?.name === '(garbage collector)';
  const stacks = collectSamples()
    .filter(({ time, stack }) => time >= block.since && time <= block.until && counts(stack))
    .map(({ stack }) => stack);
  if (stacks.length * kSampleMilliseconds < threshold / 2) return [];
  const byLine = Map.groupBy(stacks, (stack) => stack.filter(isProgram).map(locate).at(0));
  // Garbage that a line makes is that line's fault.
  if (byLine.size > 1) byLine.delete(undefined);
  return [...byLine.values()]
    .sort((a, b) => b.length - a.length)
    .filter((samples, rank) => rank === 0 || samples.length * kSampleMilliseconds >= threshold)
    .map((samples) => samples.reduce((a, b) => (b.length > a.length ? b : a)));
}

/** The lines of one long loop are one culprit. */
function culpritOf(stack: Frame[]): string {
  const frame = stack.find(isProgram);
  return `${frame?.name} ${frame?.file} ${explainBlock(stack).cause}`;
}

export function onUnblocked(block: Block, threshold: number): void {
  const { verdict, stopListening } = caseOf(block);
  stopListening?.();
  current = { id: -1 };
  if (verdict?.finding) verdict.finding.longestMs = Math.max(verdict.finding.longestMs, lengthOf(block));
  if (verdict?.finding?.kind === 'starvation') return;
  const reported = new Set([verdict?.culprit]);
  for (const stack of blame(block, threshold)) {
    const culprit = culpritOf(stack);
    if (!reported.has(culprit)) reportBlock(block, stack, true);
    reported.add(culprit);
  }
}
