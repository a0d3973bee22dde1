// fs.watch and its promise form.
import { load } from 'eddy:library';
import { Buffer } from '../buffer/buffer.ts';
import { defineError, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import {
  validateAbortSignal,
  validateBoolean,
  validateInteger,
  validateObject,
  validateOneOf,
} from '../core/validate.ts';
import { onAbort } from '../events/abort.ts';
import { EventEmitter, type Listener } from '../events/emitter.ts';
import { nextTick } from '../loop/ticks.ts';
import { basename } from '../path/posix.ts';
import { emitWarning } from '../process/warnings.ts';
import { encodeName, type Name, type Options, type Path, textOf, toOptions, toPath, wantsRaw } from './arguments.ts';
import { abortError, codeOf } from './errors.ts';
import { type Source, TreeWatch, Watch } from './watch-tree.ts';

const ERR_FS_WATCH_QUEUE_OVERFLOW = defineError(
  'ERR_FS_WATCH_QUEUE_OVERFLOW',
  Error,
  (limit: number) => `fs.watch() queued more than ${limit} events`,
);

function toTest(rule: unknown, name: string): (path: string) => unknown {
  if (typeof rule === 'function') return (path) => rule(path);
  if (load('util/types').isRegExp(rule)) return (path) => path.search(rule) >= 0;
  if (typeof rule !== 'string') throw ERR_INVALID_ARG_TYPE(name, ['string', 'RegExp', 'Function'], rule);
  if (rule === '') throw ERR_INVALID_ARG_VALUE(name, rule, 'must be a non-empty string');
  const matches = load('path/glob').globMatcher(rule);
  return rule.includes('/') ? matches : (path) => matches(basename(path));
}

function toIgnoring(ignore: unknown): (path: string) => boolean {
  const tests = Array.isArray(ignore)
    ? ignore.map((rule, i) => toTest(rule, `options.ignore[${i}]`))
    : ignore === undefined || ignore === null
      ? []
      : [toTest(ignore, 'options.ignore')];
  return (path) => tests.some((test) => test(path));
}

class FSWatcher extends EventEmitter {
  #source: Source | undefined;

  constructor(path: Path, options: Options) {
    super();
    const { encoding, persistent = true, recursive, signal, throwIfNoEntry = true } = options;
    if (recursive !== undefined && recursive !== null) validateBoolean(recursive, 'options.recursive');
    const ignores = toIgnoring(options.ignore);
    const raw = wantsRaw(encoding);
    const report = (isRename: boolean, name: string): void => {
      this.emit('change', isRename ? 'rename' : 'change', encodeName(name, encoding));
    };
    try {
      this.#source = recursive
        ? new TreeWatch(textOf(path), {
            onChange: (isRename, name) => report(isRename, raw ? Buffer.from(name).toString('latin1') : name),
            onError: (error) => this.emit('error', error),
            ignores,
          })
        : new Watch(path, raw, (isRename, name) => {
            if (!ignores(raw ? Buffer.from(name, 'latin1').toString() : name)) report(isRename, name);
          });
    } catch (error) {
      if (!throwIfNoEntry && codeOf(error) === 'ENOENT') return;
      if (codeOf(error) === 'ENOSPC') {
        const message = `ENOSPC: System limit for number of file watchers reached, watch '${textOf(path)}'`;
        Object.assign(error as Error, { message });
      }
      throw Object.assign(error as Error, { filename: textOf(path) });
    }
    if (!persistent) this.#source.unref();
    if (signal?.aborted) nextTick(() => this.close());
    else if (signal)
      this.once(
        'close',
        onAbort(signal, () => this.close()),
      );
  }

  close(): void {
    if (this.#source === undefined) return;
    this.#source.close();
    this.#source = undefined;
    nextTick(() => this.emit('close'));
  }

  ref(): this {
    this.#source?.ref();
    return this;
  }

  unref(): this {
    this.#source?.unref();
    return this;
  }
}

export function watch(path: unknown, options?: unknown, listener?: unknown): FSWatcher {
  const settings = toOptions(options);
  const watcher = new FSWatcher(toPath(path, 'filename'), settings);
  const onChange = typeof options === 'function' ? options : listener;
  return onChange ? watcher.on('change', onChange as Listener) : watcher;
}

interface Change {
  eventType: string;
  filename: Name;
}

export async function* iterateChanges(path: unknown, options: Options = {}): AsyncGenerator<Change, void> {
  const watched = toPath(path, 'filename');
  validateObject(options, 'options');
  const { persistent = true, recursive = false, maxQueue = 2048, overflow = 'ignore', signal } = options;
  validateBoolean(persistent, 'options.persistent');
  validateBoolean(recursive, 'options.recursive');
  validateInteger(maxQueue, 'options.maxQueue');
  validateOneOf(overflow, 'options.overflow', ['ignore', 'error', 'throw']);
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw abortError(signal);
  const changes = new Queue<Change>();
  let failure: Error | undefined;
  let wake = (): void => {};
  const watcher = new FSWatcher(watched, toOptions(options));
  watcher.on('change', (eventType: string, filename: Name) => {
    if (changes.length < maxQueue) changes.push(Object.setPrototypeOf({ eventType, filename }, null));
    else if (overflow === 'ignore') emitWarning('fs.watch maxQueue exceeded');
    else failure ??= ERR_FS_WATCH_QUEUE_OVERFLOW(maxQueue);
    wake();
  });
  watcher.on('close', () => wake());
  watcher.on('error', (error: Error) => {
    failure ??= error;
    wake();
  });
  try {
    for (;;) {
      if (signal?.aborted) throw abortError(signal);
      if (failure) throw failure;
      if (changes.length > 0) yield changes.shift();
      else
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
    }
  } finally {
    watcher.close();
  }
}
