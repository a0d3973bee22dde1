// Why a line blocks the loop, judged from the calls above it and from its text.
import { type Frame, isProgram, sourceLine } from './places.ts';

interface Cause {
  /** Matches "name file" of a frame inside the program's line. */
  callee?: RegExp;
  source?: RegExp;
  cause: string;
  remedy: string;
}

const CAUSES: Cause[] = [
  {
    callee: /node:(internal\/)?child/,
    cause: 'A synchronous child process holds the loop until it ends.',
    remedy: 'Use exec, execFile or spawn, with a callback or util.promisify.',
  },
  {
    callee: /node:internal\/modules\//,
    cause: 'A module is loaded while the program is serving.',
    remedy: 'Require it at start-up.',
  },
  {
    callee: /node:(internal\/)?fs/,
    cause: 'A synchronous fs call holds the loop until the system answers.',
    remedy: 'Use the same function of fs.promises, or a stream.',
  },
  {
    callee: /node:(internal\/)?crypto/,
    cause: 'Synchronous hashing or cryptography runs on the thread of the loop.',
    remedy: 'Use the form with a callback (pbkdf2, scrypt, generateKeyPair) or crypto.subtle: those run in the pool.',
  },
  {
    callee: /node:(internal\/)?zlib/,
    cause: 'Synchronous compression runs on the thread of the loop.',
    remedy: 'Use the form with a callback, or a stream: those run in the pool.',
  },
  {
    callee: /^parse $/,
    source: /\bJSON\.parse\b/,
    cause: 'JSON.parse of a large text cannot be interrupted.',
    remedy:
      'Limit the size of the input, send it as one JSON value a line and read it with readline, or parse it in a Worker.',
  },
  {
    callee: /^stringify $/,
    source: /\bJSON\.stringify\b/,
    cause: 'JSON.stringify of a large value cannot be interrupted.',
    remedy: 'Send the value in pages, or stringify it an item at a time into a stream.',
  },
  {
    callee: /^RegExp/,
    source: /\.(test|exec|match|matchAll|search)\(|\.(replace|replaceAll|split)\(\//,
    cause: 'A regular expression is backtracking.',
    remedy: 'Remove nested or overlapping repeats, such as (a+)+, or limit the length of its input.',
  },
  {
    callee: /^\(garbage collector\)/,
    cause: 'The garbage collector has a large heap to go through.',
    remedy: 'Keep fewer objects alive. v8.writeHeapSnapshot() shows what holds them.',
  },
];

const COMPUTATION: Cause = {
  cause: 'A long computation does not give way to other callbacks.',
  remedy: 'Split it, with `await setImmediate()` of node:timers/promises between the parts, or move it to a Worker.',
};

export function explainBlock(stack: Frame[]): { cause: string; remedy: string } {
  const index = stack.findIndex(isProgram);
  const callees = stack.slice(0, index < 0 ? undefined : index).map(({ name, file }) => `${name} ${file}`);
  const text = index < 0 ? '' : sourceLine(stack[index]);
  const { cause, remedy } =
    CAUSES.find(({ callee }) => callees.some((each) => callee?.test(each))) ??
    CAUSES.find(({ source }) => source?.test(text)) ??
    COMPUTATION;
  return { cause, remedy };
}
