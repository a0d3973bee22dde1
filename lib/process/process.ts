// The process object. Each area's setup.ts adds its members, and declares them by augmenting `Process`.
import { EventEmitter } from '../events/emitter.ts';
import type { build } from './build.ts';
import type { usage } from './usage.ts';

type Build = typeof build;
type Usage = typeof usage;

export interface Process extends EventEmitter, Build, Usage {
  argv: string[];
  argv0: string;
  execArgv: string[];
  execPath: string;
  env: Record<string, string | undefined>;
  pid: number;
  title: string;
  readonly ppid: number;
  exitCode: number | undefined;
  _exiting: boolean;
  noDeprecation?: boolean;
  throwDeprecation?: boolean;
  traceDeprecation?: boolean;
  traceProcessWarnings?: boolean;
  cwd(): string;
  chdir(directory: string): void;
  umask(mask?: number | string): number;
  getuid(): number;
  getgid(): number;
  abort(): void;
  _kill(pid: number, signal: number): number;
  exit(code?: number | string | null): void;
  reallyExit(code: number): void;
  kill(pid: number, signal?: string | number): true;
  emitWarning(warning: string | Error, ...details: unknown[]): void;
}

function createProcess(): Process {
  // Packages tell Node from a browser by the constructor's name and the tag.
  function process(): void {}
  Object.setPrototypeOf(process.prototype, EventEmitter.prototype);
  const created = Object.create(process.prototype, { [Symbol.toStringTag]: { value: 'process', writable: true } });
  EventEmitter.call(created);
  return created;
}

export const process = createProcess();
