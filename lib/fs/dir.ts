import { close } from 'native:files';
import { openFolder, readFolder } from 'native:paths';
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

function openGuarded(done: Mode<Guard>, path: Path): Guard {
  return shaped<number, Guard>(
    done,
    (next) => openFolder(path, next),
    (fd) => new Guard(fd, true),
  );
}

export class Dir {
  readonly #path: Path;
  readonly #options: Options;
  /** The one folder that is open. In a recursive walk the others wait in `#unread`. */
  #current: { guard: Guard; path: Path } | undefined;
  readonly #unread = new Queue<Path>();
  readonly #entries = new Queue<Dirent>();
  /** Asynchronous calls run one after another. The first of these is under way. */
  readonly #turns = new Queue<() => void>();
  #isClosed = false;

  constructor(guard: Guard, path: Path, options: Options) {
    if (guard === undefined || guard === null) throw ERR_MISSING_ARGS('handle');
    this.#path = path;
    this.#options = options;
    this.#current = { guard, path };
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
    const { encoding, recursive } = this.#options;
    while (this.#entries.length === 0) {
      if (this.#current === undefined) {
        if (this.#unread.length === 0) return null;
        const path = this.#unread.shift();
        this.#current = { guard: yield* call(openGuarded, path), path };
      }
      const { guard, path } = this.#current;
      const [names, kinds] = yield* call((done: Mode<[string[], string]>) =>
        readFolder(guard.fd(), wantsRaw(encoding), done),
      );
      if (names.length === 0) {
        if (!recursive) return null;
        yield* this.#leaving();
      }
      for (let i = 0; i < names.length; i++) {
        const entry = new Dirent(encodeName(names[i], encoding), kinds.charCodeAt(i), path);
        this.#entries.push(entry);
        if (recursive && entry.isDirectory()) this.#unread.push(childPath(path, entry.name));
      }
    }
    return this.#entries.shift();
  }

  *#leaving(): Plan {
    const fd = this.#current?.guard.release();
    this.#current = undefined;
    if (fd !== undefined) yield (done) => close(fd, done);
  }

  *#closing(): Plan {
    if (this.#isClosed) throw ERR_DIR_CLOSED();
    this.#isClosed = true;
    while (this.#entries.length > 0) this.#entries.shift();
    yield* this.#leaving();
  }
}

export function opendir(done: Mode<Dir>, path: unknown, options?: unknown): Dir {
  const folder = toPath(path);
  const { encoding, recursive, bufferSize = 32 } = toOptions(options);
  validateUint32(bufferSize, 'options.bufferSize', 1);
  return shaped<Guard, Dir>(
    done,
    (next) => openGuarded(next, folder),
    (guard) => new Dir(guard, folder, { encoding, recursive }),
  );
}
