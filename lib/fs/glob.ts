// Walks the tree with every alternative of every pattern at once, so that each folder is read once.
import { list } from 'native:paths';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateBoolean, validateObject, validateString, validateStringArray } from '../core/validate.ts';
import { compileGlob, GLOBSTAR, globMatcher, matchesName, type Segment } from '../path/glob.ts';
import { basename, dirname, join, resolve } from '../path/posix.ts';
import { type Options, textOf, toPath } from './arguments.ts';
import { constants } from './constants.ts';
import { Dirent } from './dirent.ts';
import { type Done, type Mode, promised } from './forms.ts';
import { lstat, stat } from './paths.ts';
import { call, follow, type Plan } from './plans.ts';
import type { AnyStats } from './stats.ts';

const { UV_DIRENT_DIR: FOLDER, UV_DIRENT_LINK: LINK } = constants;

/** What is left of a pattern. Null when all of it has matched. */
type Rest = { segment: Segment; next: Rest; isFirst: boolean } | null;
type Match = string | Dirent;

interface Visit {
  path: string;
  kind: number;
  rests: Rest[];
  /** When following links: the identities of the folders above, to stop at a cycle. */
  above: readonly string[];
}

const KINDS = [
  'isFile',
  'isDirectory',
  'isSymbolicLink',
  'isFIFO',
  'isSocket',
  'isCharacterDevice',
  'isBlockDevice',
] as const;
const kindOf = (stats: AnyStats): number => KINDS.findIndex((test) => stats[test]()) + constants.UV_DIRENT_FILE;

/** What cannot be read matches nothing. A denied permission is still reported. */
function* quietly<T>(plan: Plan<T>): Plan<T | undefined> {
  try {
    return yield* plan;
  } catch (error) {
    if (!Object.hasOwn(error as Error, 'errno')) throw error;
    return undefined;
  }
}

const listFolder = (done: Mode<ReturnType<typeof list>>, path: string) => list(path, false, false, done);

class Search {
  readonly #root: string;
  readonly #withTypes: boolean;
  readonly #followsLinks: boolean;
  readonly #excludes: ((path: string, kind: number) => unknown) | undefined;
  readonly #visits: Visit[] = [];
  readonly #seen = new Set<string>();
  found: Match[] = [];

  constructor(pattern: unknown, options: Options = {}) {
    validateObject(options, 'options');
    const { cwd, exclude, withFileTypes, followSymlinks = false } = options;
    validateBoolean(followSymlinks, 'options.followSymlinks');
    this.#root = textOf(toPath(cwd ?? '.', 'options.cwd'));
    this.#withTypes = Boolean(withFileTypes);
    this.#followsLinks = followSymlinks;
    this.#excludes = this.#toExclusion(exclude);
    if (typeof pattern === 'object') validateStringArray(pattern, 'patterns');
    else validateString(pattern, 'patterns');
    const starts = [pattern].flat().filter(Boolean).flatMap(compileGlob);
    for (const [path, group] of Map.groupBy(starts, (segments) => (segments[0] === '' ? '/' : '.'))) {
      const chain = (segments: Segment[]) =>
        segments.reduceRight<Rest>((next, segment, index) => ({ segment, next, isFirst: index === 0 }), null);
      const rests = group.map((segments) => chain(path === '/' ? segments.slice(1) : segments));
      this.#visits.push({ path, kind: FOLDER, rests, above: [] });
    }
  }

  get isOver(): boolean {
    return this.#visits.length === 0;
  }

  #toExclusion(exclude: unknown) {
    if (exclude === undefined || exclude === null) return undefined;
    if (typeof exclude === 'function') {
      // Programs test for a bare name as well as for a path, and Node offers both.
      return (path: string, kind: number): unknown =>
        exclude(this.#describe(path, kind)) || (!this.#withTypes && path.includes('/') && exclude(basename(path)));
    }
    if (!Array.isArray(exclude)) throw ERR_INVALID_ARG_TYPE('options.exclude', ['string[]', 'function'], exclude);
    validateStringArray(exclude, 'options.exclude');
    const matchers = exclude.map((each) => globMatcher(resolve(this.#root, each)));
    return (path: string, kind: number): boolean => {
      const whole = resolve(this.#root, path) + (kind === FOLDER ? '/' : '');
      return matchers.some((matches) => matches(whole));
    };
  }

  #onDisk(path: string): string {
    return path.startsWith('/') ? path : `${this.#root}/${path}`;
  }

  #describe(path: string, kind: number): Match {
    return this.#withTypes ? new Dirent(basename(path), kind, dirname(join(this.#onDisk(path)))) : path;
  }

  #report(path: string, kind: number): void {
    const before = this.#seen.size;
    if (this.#seen.add(path).size > before) this.found.push(this.#describe(path, kind));
  }

  #reach(parent: Visit, name: string, kind: number, rests: Rest[]): void {
    const isPlain = name !== '.' && name !== '..' && parent.path !== '/';
    const path = !isPlain ? join(parent.path, name) : parent.path === '.' ? name : `${parent.path}/${name}`;
    if (this.#excludes?.(path, kind)) return;
    if (rests.includes(null)) this.#report(path, kind);
    if ((kind === FOLDER || kind === LINK) && rests.some(Boolean)) {
      this.#visits.push({ path, kind, rests, above: parent.above });
    }
  }

  /** Whether the visit is to a folder, and one that it is not already inside. */
  *#canEnter(visit: Visit): Plan<boolean> {
    if (visit.kind !== LINK && !this.#followsLinks) return true;
    const stats = yield* quietly(call(stat, this.#onDisk(visit.path), { bigint: true }));
    if (!stats?.isDirectory()) return false;
    const identity = `${stats.dev}:${stats.ino}`;
    const isCycle = visit.kind === LINK && this.#followsLinks && visit.above.includes(identity);
    visit.above = [...visit.above, identity];
    return !isCycle;
  }

  /** Looks into one more folder. */
  *step(): Plan {
    const visit = this.#visits.pop() as Visit;
    if (!(yield* this.#canEnter(visit))) return;
    const byName = new Map<string, Rest[]>();
    const wild: NonNullable<Rest>[] = [];
    const active = new Set(visit.rests);
    for (const rest of active) {
      if (rest === null || rest.segment === '') this.#report(visit.path, visit.kind);
      else if (typeof rest.segment !== 'string') wild.push(rest);
      else byName.set(rest.segment, [...(byName.get(rest.segment) ?? []), rest.next]);
      if (rest?.segment === GLOBSTAR) active.add(rest.next);
    }
    const folder = this.#onDisk(visit.path);
    const listing = wild.length > 0 ? yield* quietly(call(listFolder, folder)) : undefined;
    if (listing !== undefined) this.#matchEntries(visit, listing[0][1], wild, byName);
    for (const [name, rests] of byName) {
      if (listing !== undefined && name !== '.' && name !== '..') continue;
      const stats = yield* quietly(call(lstat, `${folder}/${name}`));
      if (stats) this.#reach(visit, name, kindOf(stats), rests);
    }
  }

  #matchEntries(
    visit: Visit,
    [names, kinds]: [string[], string],
    wild: NonNullable<Rest>[],
    byName: Map<string, Rest[]>,
  ) {
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      const kind = kinds.charCodeAt(i);
      const rests = byName.get(name) ?? [];
      for (const rest of wild) {
        if (!matchesName(rest.segment, name)) continue;
        const { segment, next, isFirst } = rest;
        const canEnter = kind === FOLDER || (kind === LINK && this.#followsLinks);
        if (segment === GLOBSTAR && canEnter) rests.push(rest);
        // A wildcard does not go through a link. As in a shell, a `**` that does not lead may stop on one.
        const stopsOnLink =
          kind === LINK &&
          !isFirst &&
          next !== null &&
          (typeof next.segment === 'string' || matchesName(next.segment, name));
        if (next === null || (segment === GLOBSTAR ? stopsOnLink : canEnter || next.segment === '')) rests.push(next);
      }
      if (rests.length > 0) this.#reach(visit, name, kind, rests);
    }
  }

  *toEnd(): Plan<Match[]> {
    while (!this.isOver) yield* this.step();
    return this.found;
  }
}

export function glob(done: Mode<Match[]>, pattern: unknown, options?: Options): Match[] {
  return follow(done, new Search(pattern, options).toEnd());
}

export async function* iterateGlob(pattern: unknown, options?: Options): AsyncGenerator<Match, void> {
  const search = new Search(pattern, options);
  while (!search.isOver) {
    await promised((done: Done) => follow(done, search.step()));
    yield* search.found.splice(0);
  }
}
