// Checks the arguments that every way of starting a program shares, and works out what to execute.

import { load } from 'eddy:library';
import { environmentPairs } from 'native:child';
import { isEnforcing } from 'native:permission';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import {
  validateBoolean,
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateString,
} from '../core/validate.ts';
import type { AbortSignal } from '../events/abort.ts';
import { process } from '../process/process.ts';
import { warnDeprecated } from '../process/warnings.ts';
import { atStart } from './setup.ts';
import type { Signal } from './signals.ts';

export interface SpawnOptions {
  cwd?: unknown;
  env?: Record<string, unknown>;
  argv0?: string;
  stdio?: string | readonly unknown[];
  detached?: boolean;
  uid?: number;
  gid?: number;
  serialization?: string;
  shell?: boolean | string;
  signal?: AbortSignal;
  timeout?: number;
  killSignal?: Signal;
  windowsHide?: boolean;
  windowsVerbatimArguments?: boolean;
}

export interface CaptureOptions extends SpawnOptions {
  encoding?: string | null;
  maxBuffer?: number;
}

/** `args` starts with the program's own name. */
export type Command<Options = SpawnOptions> = Options & {
  file: string;
  args: string[];
  envPairs: string[];
  cwd?: string;
};

export const DEFAULT_MAX_BUFFER = 1024 * 1024;

/** Where there is no prototype, none can slip in an option. */
export const ownOptions = <T extends object>(options: T): T => Object.assign(Object.create(null), options);

export function refuseNul(value: unknown, name: string): void {
  if (typeof value === 'string' && value.includes('\0')) {
    throw ERR_INVALID_ARG_VALUE(name, value, 'must be a string without null bytes');
  }
}

export function validateCString(value: unknown, name: string): asserts value is string {
  validateString(value, name);
  refuseNul(value, name);
}

export function toPath(value: unknown, name: string): string {
  const path = typeof value === 'string' ? value : load('url/file-url').toPathIfFileURL(value);
  if (typeof path !== 'string' && !(path instanceof Uint8Array)) {
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'URL'], value);
  }
  const text = typeof path === 'string' ? path : load('buffer/buffer').Buffer.from(path).toString();
  if (text.includes('\0'))
    throw ERR_INVALID_ARG_VALUE(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  return text;
}

export function validateLimits({ timeout, maxBuffer }: CaptureOptions): void {
  if (timeout != null) validateInteger(timeout, 'timeout', 0);
  if (maxBuffer != null) validateNumber(maxBuffer, 'options.maxBuffer', 0);
}

function validateOptions(options: SpawnOptions): void {
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments'] as const) {
    if (options[name] != null) validateBoolean(options[name], `options.${name}`);
  }
  for (const name of ['uid', 'gid'] as const) {
    if (options[name] != null) validateInt32(options[name], `options.${name}`);
  }
  const { shell, argv0 } = options;
  if (shell != null && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw ERR_INVALID_ARG_TYPE('options.shell', ['boolean', 'string'], shell);
  }
  refuseNul(shell, 'options.shell');
  if (argv0 != null) validateCString(argv0, 'options.argv0');
}

function pairsOf(env: Record<string, unknown>): string[] {
  if (env === atStart.environment) return environmentPairs();
  const pairs: string[] = [];
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    const pair = `${name}=${value}`;
    if (pair.includes('\0')) for (const part of [name, `${value}`]) refuseNul(part, `options.env['${name}']`);
    pairs.push(pair);
  }
  const coverage = process.env.NODE_V8_COVERAGE;
  if (coverage && !('NODE_V8_COVERAGE' in env)) pairs.push(`NODE_V8_COVERAGE=${coverage}`);
  return pairs;
}

let hasWarnedOfShell = false;

function inShell(shell: string | true, words: string[]): string[] {
  if (words.length > 1 && !hasWarnedOfShell) {
    hasWarnedOfShell = true;
    warnDeprecated(
      'Passing args to a child process with shell option true can lead to security vulnerabilities, ' +
        'as the arguments are not escaped, only concatenated.',
      'DEP0190',
    );
  }
  return [shell === true ? '/bin/sh' : shell, '-c', words.join(' ')];
}

/** Reads `(file, args?, options?)`. */
export function toCommand<Options extends SpawnOptions>(
  file: unknown,
  second: unknown,
  third: unknown,
): Command<Options> {
  validateCString(file, 'file');
  if (file === '') throw ERR_INVALID_ARG_VALUE('file', file, 'cannot be empty');
  if (second != null && typeof second !== 'object') throw ERR_INVALID_ARG_TYPE('args', 'object', second);
  const hasArgs = second == null || Array.isArray(second);
  const given = hasArgs ? third : second;
  const words = [file, ...Array.from((hasArgs && (second as unknown[])) || [], String)];
  for (let i = 1; i < words.length; i++) refuseNul(words[i], `args[${i - 1}]`);
  if (given !== undefined) validateObject(given, 'options');
  const options = ownOptions((given ?? {}) as Options);
  const cwd = options.cwd == null ? undefined : toPath(options.cwd, 'options.cwd');
  validateOptions(options);
  const args = options.shell ? inShell(options.shell, words) : words;
  const program = args[0];
  args[0] = options.argv0 ?? program;
  const pairs = pairsOf(options.env || process.env);
  const envPairs = isEnforcing() ? load('permission/permission').passOnRights(args, pairs) : pairs;
  return Object.assign(options, { file: program, args, cwd, envPairs });
}

/** What native code takes. */
export function toRequest(command: Command, stdio: number[]) {
  const { file, args = [], envPairs = environmentPairs(), cwd, uid, gid, detached } = command;
  return {
    file,
    arguments: args.map(String),
    environment: envPairs.map(String),
    directory: cwd ?? '',
    stdio,
    uid: uid == null ? undefined : uid >>> 0,
    gid: gid == null ? undefined : gid >>> 0,
    detached: Boolean(detached),
  };
}

/** Reads `(file, args?, options?, callback?)`, where any of the last three may be left out. */
export function sortArguments<Options extends SpawnOptions, Callback>(
  given: unknown[],
): [args: unknown[], options: Options, callback: Callback | undefined] {
  const [args, options, callback] = given[0] == null || Array.isArray(given[0]) ? given : [undefined, ...given];
  if (typeof options === 'function') return [(args ?? []) as unknown[], {} as Options, options as Callback];
  if (args === undefined && options != null && typeof options !== 'object' && given[0] != null) {
    throw ERR_INVALID_ARG_TYPE('args', 'object', options);
  }
  if (options != null) validateObject(options, 'options');
  if (callback != null && typeof callback !== 'function') throw ERR_INVALID_ARG_TYPE('callback', 'Function', callback);
  return [(args ?? []) as unknown[], (options ?? {}) as Options, (callback ?? undefined) as Callback];
}

/** The options of `exec`, as those of `execFile`. */
export function shellOptions<Options extends SpawnOptions>(command: unknown, options?: Options): Options {
  validateCString(command, 'command');
  const own = ownOptions((options ?? {}) as Options);
  return Object.assign(own, { shell: typeof own.shell === 'string' ? own.shell : true });
}
