import { optionValue } from 'native:engine';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateObject } from '../core/validate.ts';
import { process } from '../process/process.ts';
import { type ChildProcess, spawn } from './child-process.ts';
import { ownOptions, refuseNul, type SpawnOptions, toPath } from './command.ts';
import { ERR_CHILD_PROCESS_IPC_REQUIRED } from './errors.ts';
import { stdioList } from './stdio.ts';

export interface ForkOptions extends SpawnOptions {
  execPath?: string;
  execArgv?: string[];
  silent?: boolean;
}

const RUNS_TEXT = /^(?:-e|-p|-pe|--eval|--print)$/;

/** Our own flags, but for a program given as text: the child would run it, and fork again. */
function inheritedFlags(): string[] {
  const code = optionValue('--eval');
  const isText = (flag: string, i: number, flags: string[]): boolean =>
    flag === code ? RUNS_TEXT.test(flags[i - 1] ?? '') : RUNS_TEXT.test(flag) || /^--(?:eval|print)=/.test(flag);
  const isOwn = code !== undefined && process.execArgv.some((flag) => flag.endsWith(code));
  return isOwn ? process.execArgv.filter((flag, i, flags) => !isText(flag, i, flags)) : process.execArgv;
}

export function fork(modulePath: unknown, second?: readonly string[] | ForkOptions, third?: ForkOptions): ChildProcess {
  const path = toPath(modulePath, 'modulePath');
  if (second != null && typeof second !== 'object') throw ERR_INVALID_ARG_TYPE('args', 'Array', second);
  const [args, given] = second == null || Array.isArray(second) ? [second ?? [], third] : [[], second];
  if (given != null) validateObject(given, 'options');
  const options = ownOptions((given ?? {}) as ForkOptions);
  const execPath = options.execPath || process.execPath;
  const execArgv = options.execArgv || inheritedFlags();
  refuseNul(execPath, 'options.execPath');
  for (const [i, flag] of execArgv.entries()) refuseNul(flag, `options.execArgv[${i}]`);
  let { stdio } = options;
  if (!Array.isArray(stdio)) {
    stdio = [...stdioList(typeof stdio === 'string' ? stdio : options.silent ? 'pipe' : 'inherit'), 'ipc'];
  } else if (!stdio.includes('ipc')) {
    throw ERR_CHILD_PROCESS_IPC_REQUIRED();
  }
  return spawn(execPath, [...execArgv, path, ...args], Object.assign(options, { stdio, shell: false }));
}
