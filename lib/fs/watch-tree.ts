// The kernel watches one folder at a time, so a recursive watch follows the tree's shape itself.
import { PathWatcher } from 'native:path_watcher';
import { basename, resolve } from '../path/posix.ts';
import type { Path } from './arguments.ts';
import type { Dirent } from './dirent.ts';
import { codeOf } from './errors.ts';
import { lstat, readdir, stat } from './paths.ts';

export type OnChange = (isRename: boolean, name: string) => void;

export interface Source {
  ref(): void;
  unref(): void;
  close(): void;
}

export class Watch extends PathWatcher {
  constructor(path: Path, raw: boolean, onChange: OnChange) {
    super();
    this.onChange = onChange;
    try {
      this.start(path, raw);
    } catch (error) {
      this.close();
      throw error;
    }
  }
}

interface Folder {
  watch: Watch;
  /** A removed folder's inode number may be reused at once. */
  identity: string;
  children: Map<string, Folder>;
  /** It holds an entry with its own name. */
  hasNamesake?: boolean;
}

interface Listener {
  onChange: OnChange;
  onError(error: unknown): void;
  ignores(name: string): boolean;
}

const hasGone = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
const within = (folder: string, name: string): string => (folder === '' ? name : `${folder}/${name}`);

function* foldersIn(folder: Folder | undefined): Generator<Folder> {
  if (folder === undefined) return;
  yield folder;
  for (const child of folder.children.values()) yield* foldersIn(child);
}

export class TreeWatch implements Source {
  readonly #root: string;
  readonly #listener: Listener;
  #top: Folder | undefined;
  #isRefed = true;

  constructor(path: string, listener: Listener) {
    this.#root = resolve(path);
    this.#listener = listener;
    const top = this.#open('', '');
    this.#top = top;
    try {
      if (stat(undefined, this.#root)?.isDirectory()) this.#scan(top, '', []);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  ref(): void {
    this.#isRefed = true;
    for (const { watch } of foldersIn(this.#top)) watch.ref();
  }

  unref(): void {
    this.#isRefed = false;
    for (const { watch } of foldersIn(this.#top)) watch.unref();
  }

  close(): void {
    for (const { watch } of foldersIn(this.#top)) watch.close();
    this.#top = undefined;
  }

  #open(path: string, identity: string): Folder {
    const onChange: OnChange = (isRename, name) => this.#onEvent(folder, path, isRename, name);
    const folder = { watch: new Watch(resolve(this.#root, path), false, onChange), identity, children: new Map() };
    if (!this.#isRefed) folder.watch.unref();
    return folder;
  }

  /** Watches the folders inside one, and adds to `found` the path of all that it meets. */
  #scan(folder: Folder, path: string, found: string[]): void {
    for (const entry of readdir(undefined, resolve(this.#root, path), { withFileTypes: true }) as Dirent[]) {
      const inner = within(path, entry.name as string);
      if (this.#listener.ignores(inner)) continue;
      found.push(inner);
      if (entry.name === basename(path)) folder.hasNamesake = true;
      if (entry.isDirectory()) this.#reconsider(folder, inner, found);
    }
  }

  /** Brings the watch on one entry of a folder into line with what is there now. False if nothing is. */
  #reconsider(parent: Folder, path: string, found: string[]): boolean {
    const name = basename(path);
    const old = parent.children.get(name);
    const stats = lstat(undefined, resolve(this.#root, path), { throwIfNoEntry: false });
    const identity = stats?.isDirectory() ? `${stats.ino}:${stats.birthtimeMs}` : undefined;
    if (identity === old?.identity) return stats !== undefined;
    for (const { watch } of foldersIn(old)) watch.close();
    parent.children.delete(name);
    if (identity === undefined) return stats !== undefined;
    try {
      const folder = this.#open(path, identity);
      parent.children.set(name, folder);
      this.#scan(folder, path, found);
    } catch (error) {
      if (!hasGone(error)) throw error;
    }
    return true;
  }

  #onEvent(folder: Folder, path: string, isRename: boolean, name: string): void {
    const inner = within(path, name);
    if (this.#listener.ignores(inner)) return;
    // What was made in a new folder before its watch began is reported from a scan.
    const found: string[] = [];
    try {
      const isThere = !isRename || this.#reconsider(folder, inner, found);
      // A folder reports what happens to itself under its own name. Its parent has already told of that.
      if (path !== '' && name === basename(path)) {
        if (!isThere && !folder.hasNamesake) return;
        folder.hasNamesake = isThere;
      }
    } catch (error) {
      if (!hasGone(error)) this.#listener.onError(error);
    }
    if (this.#top) this.#listener.onChange(isRename, inner);
    for (const each of found) if (this.#top) this.#listener.onChange(true, each);
  }
}
