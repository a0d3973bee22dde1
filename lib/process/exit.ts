// The ways in which a program ends of its own accord.
import { hasOption } from 'native:engine';
import { exit as exitNatively } from 'native:loop';
import { writeStandard } from 'native:process';
import { validateInteger } from '../core/validate.ts';
import { closeTickQueue } from '../loop/ticks.ts';
import { process } from './process.ts';

const leavingTasks: (() => void)[] = [];
const finalTasks: (() => void)[] = [];
let exitCode: number | undefined;
let isDry = false;
let defaultExitCode = (): number => 0;

/** `task` runs just before the process ends, and before a crash report, so it may run twice. */
export function beforeLeaving(task: () => void): void {
  leavingTasks.push(task);
}

export function prepareToLeave(): void {
  for (const task of leavingTasks) task();
}

/** `task` runs once, after the last of the program's code, or when the program kills itself. */
export function atFinalExit(task: () => void): void {
  finalTasks.push(task);
}

export function runFinalTasks(): void {
  for (const task of finalTasks.splice(0)) task();
}

export function exitNow(code: number): void {
  runFinalTasks();
  prepareToLeave();
  exitNatively(code);
}

/** Whether the program is ending because it has nothing left to do. */
export const hasRunDry = (): boolean => isDry;

export function getExitCode(): number | undefined {
  return exitCode;
}

export function setExitCode(code: unknown): void {
  if (code === null || code === undefined) {
    exitCode = undefined;
    return;
  }
  const value = typeof code === 'string' && code !== '' && !Number.isNaN(Number(code)) ? Number(code) : code;
  validateInteger(value, 'code');
  exitCode = value | 0;
}

/** `choose` gives the code when the loop runs dry and the program has set none. */
export function setDefaultExitCode(choose: () => number): void {
  defaultExitCode = choose;
}

export function emitExit(code: number): void {
  if (process._exiting) return;
  process._exiting = true;
  closeTickQueue();
  process.emit('exit', code);
}

export function exit(code?: number | string | null): void {
  if (code !== undefined) setExitCode(code);
  emitExit(exitCode ?? 0);
  process.reallyExit(exitCode ?? 0);
}

export function reallyExit(code: number): void {
  if (hasOption('--trace-exit')) {
    const { stack } = new Error(`Exited the environment with code ${code | 0}`);
    writeStandard(2, `(node:${process.pid}) ${stack?.replace('Error', 'WARNING')}\n`);
  }
  exitNow(code | 0);
}

export function beforeExit(): void {
  process.emit('beforeExit', exitCode ?? 0);
}

/** The loop has run dry. */
export function finish(): void {
  isDry = true;
  if (process._exiting) exitNow(exitCode ?? 0);
  exitCode ??= defaultExitCode() || undefined;
  // The microtasks that listeners queue still run, as the loop calls this a second time.
  emitExit(exitCode ?? 0);
}
