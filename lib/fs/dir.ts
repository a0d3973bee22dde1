import { close } from 'native:files';
import { listEach, openFolder, readFolder } from 'native:paths';
import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import { validateFunction, validateUint32 } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { encodeName, type Options, type Path, toOptions, toPath, wantsRaw } from './arguments.ts';
import { childPath, Dirent } from './dirent.ts';
import { ERR_DIR_CLOSED, ERR_DIR_CONCURRENT_OPERATION } from './errors.ts';
import { type Done, fail, type Mode, promised, shaped } from './forms.ts';
import { Guard } from './ownership.ts';
import { call, follow, type Plan } from './plans.ts';

type Entries = [names: string[], kinds: string];

const FOLDERS_AT_ONCE = 16;

export class Dir {
  readonly #path: Path;
  readonly #options: Options;
  readonly #guard: Guard;
  #isTopRead = false;
  /** In a recursive walk, the folders that have been met and not yet read. */
  readonly #unread = new Queue<Path>();
  readonly #entries = new Queue<Dirent>();
  /** Asynchronous calls run one after another. The first of these is under way. */
  readonly #turns = new Queue<() => void>();
  #isClosed = false;

  constructor(guard: Guard, path: Path, options: Options) {
    if (guard === undefined || guard === null) throw ERR_MISSING_ARGS('handle');
    this.#path = path;
    this.#options = options;
    this.#guard = guard;
  }

  get path(): Path {
    if (!(#path in this)) throw ERR_INVALID_THIS('Dir');
    return this.#path;
  }

  read(callback?: Done<Dirent | null>): Promise<Dirent | null> | undefined {
    if (callback === undefined) {
      if (this.#entries.length > 0 && this.#turns.length === 0) return Promise.resolve(this.#entries.shift());
      return promised((done) => this.read(done));
    }
    if (this.#isClosed) throw ERR_DIR_CLOSED();
    validateFunction(callback, 'callback');
    this.#inTurn(this.#reading(), callback);
    return undefined;
  }

  readSync(): Dirent | null {
    this.#refuseIfBusy();
    return this.#entries.length > 0 ? this.#entries.shift() : follow(undefined, this.#reading());
  }

  close(callback?: Done): Promise<void> | undefined {
    if (callback === undefined) return promised((done) => this.close(done));
    validateFunction(callback, 'callback');
    this.#inTurn(this.#closing(), callback);
    return undefined;
  }

  closeSync(): void {
    this.#refuseIfBusy();
    follow(undefined, this.#closing());
  }

  async *entries(): AsyncGenerator<Dirent, void> {
    try {
      for (let entry = await this.read(); entry; entry = await this.read()) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator](): AsyncGenerator<Dirent, void> {
    return this.entries();
  }

  [Symbol.dispose](): void {
    if (!this.#isClosed) this.closeSync();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#isClosed) await this.close();
  }

  #refuseIfBusy(): void {
    if (this.#isClosed) throw ERR_DIR_CLOSED();
    if (this.#turns.length > 0) throw ERR_DIR_CONCURRENT_OPERATION();
  }

  #inTurn<T>(plan: Plan<T>, callback: Done<T>): void {
    const done: Done<T> = (...outcome) => {
      this.#turns.shift();
      if (this.#turns.length > 0) this.#turns.at(0)();
      callback(...outcome);
    };
    this.#turns.push(() => {
      try {
        follow(done, plan);
      } catch (error) {
        nextTick(fail, done, error);
      }
    });
    if (this.#turns.length === 1) this.#turns.at(0)();
  }

  *#reading(): Plan<Dirent | null> {
    if (this.#isClosed) throw ERR_DIR_CLOSED();
    const raw = wantsRaw(this.#options.encoding);
    while (this.#entries.length === 0) {
      if (!this.#isTopRead) {
        const entries = yield* call((done: Mode<Entries>) => readFolder(this.#guard.fd(), raw, done));
        this.#isTopRead = entries[0].length === 0;
        this.#add(this.#path, entries);
        continue;
      }
      if (this.#unread.length === 0) return null;
      const paths = Array.from({ length: Math.min(this.#unread.length, FOLDERS_AT_ONCE) }, () => this.#unread.shift());
      const contents = yield* call((done: Mode<Entries[]>) => listEach(paths, raw, done));
      for (const [i, entries] of contents.entries()) this.#add(paths[i], entries);
    }
    return this.#entries.shift();
  }

  #add(folder: Path, [names, kinds]: Entries): void {
    const { encoding, recursive } = this.#options;
    for (let i = 0; i < names.length; i++) {
      const entry = new Dirent(encodeName(names[i], encoding), kinds.charCodeAt(i), folder);
      this.#entries.push(entry);
      if (recursive && entry.isDirectory()) this.#unread.push(childPath(folder, entry.name));
    }
  }

  *#closing(): Plan {
    if (this.#isClosed) throw ERR_DIR_CLOSED();
    this.#isClosed = true;
    while (this.#entries.length > 0) this.#entries.shift();
    yield (done) => close(this.#guard.release(), done);
  }
}

export function opendir(done: Mode<Dir>, path: unknown, options?: unknown): Dir {
  const folder = toPath(path);
  const { encoding, recursive, bufferSize = 32 } = toOptions(options);
  validateUint32(bufferSize, 'options.bufferSize', 1);
  return shaped<number, Dir>(
    done,
    (next) => openFolder(folder, next),
    (fd) => new Dir(new Guard(fd, true), folder, { encoding, recursive }),
  );
}
