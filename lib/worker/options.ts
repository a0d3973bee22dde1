// Checks the arguments of `new Worker`.
import { load } from 'eddy:library';
import type { Thread } from 'native:worker';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateArray, validateString } from '../core/validate.ts';
import { process } from '../process/process.ts';
import type { URL } from '../url/url.ts';
import type { Briefing, ResourceLimits } from './control.ts';
import { ERR_WORKER_PATH } from './errors.ts';
import { SHARE_ENV } from './this-thread.ts';

/** Names a file of lib/ to run in place of a program. */
export const kInternal = Symbol('internal');

export interface WorkerOptions {
  argv?: unknown[];
  env?: Record<string, unknown> | typeof SHARE_ENV | null;
  eval?: boolean;
  execArgv?: unknown[];
  name?: string;
  resourceLimits?: Partial<ResourceLimits>;
  stdin?: boolean;
  stdout?: boolean;
  stderr?: boolean;
  trackUnmanagedFds?: boolean;
  transferList?: unknown;
  workerData?: unknown;
  [kInternal]?: string;
}

type Entry = Briefing['entry'];

export function entryOf(filename: unknown, options: WorkerOptions): Entry {
  if (options[kInternal] !== undefined) return { kind: 'internal', text: options[kInternal] };
  if (options.eval) {
    if (typeof filename === 'string') return { kind: 'eval', text: filename };
    throw ERR_INVALID_ARG_VALUE('options.eval', options.eval, "must be false when 'filename' is not a string");
  }
  if (typeof filename === 'string') {
    if (!/^\.{0,2}\//.test(filename)) throw ERR_WORKER_PATH(filename);
    return { kind: 'file', text: load('node/path').default.resolve(filename) };
  }
  const url = filename as URL | undefined;
  if (!url?.href || !url.protocol) throw ERR_INVALID_ARG_TYPE('filename', ['string', 'URL'], filename);
  if (url.protocol === 'data:') return { kind: 'url', text: url.href };
  return { kind: 'file', text: load('url/file-url').fileURLToPath(url) };
}

function variablesOf(env: WorkerOptions['env']): string[] | undefined {
  if (env === undefined || env === null || env === SHARE_ENV) return undefined;
  if (typeof env === 'object') return Object.entries(env).flatMap(([name, value]) => [name, `${value}`]);
  throw ERR_INVALID_ARG_TYPE('options.env', ['object', 'undefined', 'null', 'worker_threads.SHARE_ENV'], env);
}

function wordsOf(list: unknown, name: string): string[] | undefined {
  if (!list) return undefined;
  validateArray(list, name);
  return list.map(String);
}

function limitsOf(given: WorkerOptions['resourceLimits']): ResourceLimits {
  const read = (name: keyof ResourceLimits): number => (typeof given?.[name] === 'number' ? given[name] : -1);
  return {
    maxYoungGenerationSizeMb: read('maxYoungGenerationSizeMb'),
    maxOldGenerationSizeMb: read('maxOldGenerationSizeMb'),
    codeRangeSizeMb: read('codeRangeSizeMb'),
    stackSizeMb: read('stackSizeMb'),
  };
}

export function launchOf(entry: Entry, options: WorkerOptions): ConstructorParameters<typeof Thread>[0] {
  if (options.name) validateString(options.name, 'options.name');
  const script = { file: [entry.text], eval: ['[worker eval]'], url: [], internal: [] }[entry.kind];
  return {
    name: options.name ? options.name.trim() : 'WorkerThread',
    arguments: [...script, ...(wordsOf(options.argv, 'options.argv') ?? [])],
    execArgv: wordsOf(options.execArgv, 'options.execArgv'),
    variables: options.env === process.env ? undefined : variablesOf(options.env),
    sharesVariables: options.env === SHARE_ENV,
    tracksDescriptors: Boolean(options.trackUnmanagedFds ?? true),
    limits: limitsOf(options.resourceLimits),
  };
}
