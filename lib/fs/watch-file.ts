// fs.watchFile, which polls.

import { exists } from 'native:paths';
import { validateFunction, validateUint32 } from '../core/validate.ts';
import { EventEmitter, type Listener } from '../events/emitter.ts';
import { tracking } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearTimeout, setTimeout, type Timeout } from '../loop/timers.ts';
import { resolve } from '../path/posix.ts';
import { type Options, textOf, toPath } from './arguments.ts';
import { stat } from './paths.ts';
import { type AnyStats, emptyStats } from './stats.ts';

const COMPARED = ['ctimeMs', 'mtimeMs', 'birthtimeMs', 'size', 'mode', 'uid', 'gid', 'ino', 'dev'] as const;

class StatWatcher extends EventEmitter {
  readonly #path: string;
  readonly #interval: number;
  readonly #bigint: boolean;
  #timer: Timeout | undefined;
  #isStopped = false;
  /** Each caller of `watchFile` holds one. */
  #refs = 0;
  #holders = 0;
  #last: AnyStats | undefined;
  #isMissing = false;

  constructor(path: string, interval: number, bigint: boolean) {
    super();
    this.#path = path;
    this.#interval = interval;
    this.#bigint = bigint;
    tracking.tracker?.init(this, 'STATWATCHER');
    this.#poll();
  }

  #poll(): void {
    const onStats = (error: Error | null, stats?: AnyStats): void => {
      if (this.#isStopped) return;
      this.#timer = setTimeout(() => this.#poll(), this.#interval);
      this.#follow();
      const previous = this.#last;
      const wasMissing = this.#isMissing;
      this.#last = stats ?? previous;
      this.#isMissing = error !== null;
      const differs = stats && previous && COMPARED.some((field) => stats[field] !== previous[field]);
      if (!differs && wasMissing === this.#isMissing) return;
      const { tracker } = tracking;
      tracker?.before(this);
      this.emit('change', stats ?? emptyStats(this.#bigint), previous ?? emptyStats(this.#bigint));
      tracker?.after(this);
    };
    stat(onStats, this.#path, { bigint: this.#bigint });
  }

  #follow(): this {
    if (this.#refs > 0) this.#timer?.ref();
    else this.#timer?.unref();
    return this;
  }

  static hold(watcher: StatWatcher, persistent: boolean): void {
    watcher.#holders++;
    if (persistent) watcher.ref();
  }

  static letGo(watcher: StatWatcher): void {
    watcher.#refs = Math.min(watcher.#refs, --watcher.#holders);
    watcher.#follow();
  }

  ref(): this {
    this.#refs = Math.min(this.#refs + 1, this.#holders);
    return this.#follow();
  }

  unref(): this {
    this.#refs = Math.max(this.#refs - 1, 0);
    return this.#follow();
  }

  stop(): void {
    if (this.#isStopped) return;
    this.#isStopped = true;
    clearTimeout(this.#timer);
    tracking.tracker?.destroy(this);
    if (watchers.get(this.#path) === this) watchers.delete(this.#path);
    nextTick(() => this.emit('stop'));
  }
}

const watchers = new Map<string, StatWatcher>();

const keyOf = (path: unknown): string => resolve(textOf(toPath(path)));

export function watchFile(path: unknown, options: unknown, listener?: unknown): StatWatcher {
  const key = keyOf(path);
  const hasOptions = typeof options === 'object' && options !== null;
  const { interval = 5007, persistent = true, bigint } = (hasOptions ? options : {}) as Options;
  const onChange = hasOptions ? listener : options;
  validateFunction(onChange, 'listener');
  validateUint32(interval, 'interval');
  exists(key); // So that a denied permission is thrown here.
  const watcher = watchers.get(key) ?? new StatWatcher(key, interval, Boolean(bigint));
  watchers.set(key, watcher);
  StatWatcher.hold(watcher, Boolean(persistent));
  return watcher.on('change', onChange);
}

export function unwatchFile(path: unknown, listener?: unknown): void {
  const watcher = watchers.get(keyOf(path));
  if (watcher === undefined) return;
  const before = watcher.listenerCount('change');
  if (typeof listener === 'function') watcher.removeListener('change', listener as Listener);
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') === 0) watcher.stop();
  else if (watcher.listenerCount('change') < before) StatWatcher.letGo(watcher);
}
