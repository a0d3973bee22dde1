// Compressing or decompressing one buffer, without a stream.
import { whole, wholeSync } from 'native:zlib';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_BUFFER_TOO_LARGE } from '../buffer/errors.ts';
import { setImmediate } from '../loop/immediates.ts';
import { ERR_TRAILING_JUNK_AFTER_STREAM_END } from './errors.ts';
import { isDeflateMode, type Options, type Plan, planOf } from './options.ts';

export type Outcome = ReturnType<typeof wholeSync>;
export type Done = (error: Error | null, output?: Buffer) => void;

/** Up to this much input, DEFLATE is done sooner than a thread could be woken and answer. */
export const QUICK_SIZE = 4096;

/** One byte past the limit tells an output that is too long from one that just fits. */
export const roomFor = (plan: Plan): number => plan.maxOutputLength + 1;

function faultOf(plan: Plan, input: Uint8Array, [output, consumed, state]: Outcome): Error | undefined {
  if (output.byteLength > plan.maxOutputLength) return ERR_BUFFER_TOO_LARGE(plan.maxOutputLength);
  if (typeof state !== 'boolean') return state;
  return plan.rejectsGarbage && consumed < input.length ? ERR_TRAILING_JUNK_AFTER_STREAM_END() : undefined;
}

export function outputOf(plan: Plan, input: Uint8Array, outcome: Outcome): Buffer {
  const fault = faultOf(plan, input, outcome);
  if (fault !== undefined) throw fault;
  return bufferOver(outcome[0]);
}

const run = (plan: Plan, input: Uint8Array): Outcome =>
  wholeSync(plan.mode, plan.settings, input, plan.finishFlush, roomFor(plan));

export function convertSync(mode: number, input: Uint8Array, options?: Options | null): Buffer {
  const plan = planOf(mode, options);
  return outputOf(plan, input, run(plan, input));
}

export function convert(mode: number, input: Uint8Array, options: Options | null | undefined, done: Done): void {
  const plan = planOf(mode, options);
  const settle = (error: Error | null, outcome: Outcome): void => {
    const fault = error ?? faultOf(plan, input, outcome);
    if (fault) done(fault);
    else done(null, bufferOver(outcome[0]));
  };
  if (isDeflateMode(mode) && input.length <= QUICK_SIZE) setImmediate(settle, null, run(plan, input));
  else whole(mode, plan.settings, input, plan.finishFlush, roomFor(plan), settle);
}
