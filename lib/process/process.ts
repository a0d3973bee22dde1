// The process object. Each area's setup.ts adds its members, and declares them by augmenting `Process`.
import { EventEmitter } from '../events/emitter.ts';

export interface Process extends EventEmitter {
  argv: string[];
  argv0: string;
  execArgv: string[];
  execPath: string;
  env: Record<string, string | undefined>;
  pid: number;
  title: string;
  readonly version: string;
  readonly versions: Record<string, string>;
  exitCode: number | undefined;
  _exiting: boolean;
  noDeprecation?: boolean;
  throwDeprecation?: boolean;
  traceDeprecation?: boolean;
  traceProcessWarnings?: boolean;
  cwd(): string;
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
