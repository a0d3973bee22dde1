// The `Module` class. Tools replace its members, so the loader calls each through the class.
import { load } from 'eddy:library';
import { legacyConstructor } from '../core/legacy.ts';
import { defineHidden } from '../core/properties.ts';
import { dirname } from '../path/posix.ts';
import { warnPendingDeprecation } from '../process/warnings.ts';
import { settings } from './settings.ts';

export interface ResolveOptions {
  paths?: string[];
  conditions?: Iterable<string>;
}

/** What the loader knows of a module, out of the program's sight. */
interface State {
  parent: Module | null | undefined;
  isExecuting: boolean;
  /** `import` has put it in the cache, to be run later. */
  isReserved: boolean;
  /** `module.exports` as the module left it, which is what `import` gives. */
  finalExports: { value: unknown } | undefined;
  /** Stands in for the module's own `require`. */
  loader:
    | { require(specifier: string): unknown; resolve(specifier: string, options?: ResolveOptions): string }
    | undefined;
  /** These come from hooks, or from `import`. */
  url: string | undefined;
  format: string | undefined;
  source: string | undefined;
}

const states = new WeakMap<object, State>();

export function stateOf(module: object): State {
  let state = states.get(module);
  if (state === undefined) {
    state = {
      parent: undefined,
      isExecuting: false,
      isReserved: false,
      finalExports: undefined,
      loader: undefined,
      url: undefined,
      format: undefined,
      source: undefined,
    };
    states.set(module, state);
  }
  return state;
}

function warnOfParent(): void {
  warnPendingDeprecation(
    'module.parent is deprecated due to accuracy issues. Please use require.main to find program entry point instead.',
    'DEP0144',
  );
}

class Shape {
  declare id: string;
  declare path: string;
  declare exports: unknown;
  declare filename: string | null;
  declare loaded: boolean;
  declare children: Module[];
  declare paths: string[];

  declare load: (filename: string) => void;
  declare require: (specifier: string) => unknown;
  declare _compile: (source: string, filename: string, format?: string) => unknown;

  declare static _cache: Record<string, Module | undefined>;
  declare static _pathCache: Record<string, string | undefined>;
  declare static _extensions: Record<string, (module: Module, filename: string) => void>;
  declare static globalPaths: string[];
  declare static wrap: (source: string) => string;
  declare static wrapper: string[];
  declare static runMain: (path?: string) => void;
  declare static _load: (specifier: string, parent?: Module | null, isMain?: boolean) => unknown;
  declare static _nodeModulePaths: (folder: string) => string[];
  declare static _resolveLookupPaths: (specifier: string, parent?: Module | null) => string[] | null;
  declare static _findPath: (
    specifier: string,
    folders: string[] | null,
    isMain?: boolean,
    conditions?: Iterable<string>,
  ) => string | false;
  declare static _resolveFilename: (
    specifier: string,
    parent?: Module | null,
    isMain?: boolean,
    options?: ResolveOptions,
  ) => string;

  static construct(self: Shape, id = '', parent: Module | null | undefined = undefined): void {
    self.id = id;
    self.path = dirname(id);
    self.exports = {};
    self.filename = null;
    self.loaded = false;
    self.children = [];
    stateOf(self).parent = parent;
    parent?.children?.push(self);
  }

  get isPreloading(): boolean {
    return settings.isPreloading;
  }

  get parent(): Module | null | undefined {
    warnOfParent();
    return stateOf(this).parent;
  }

  set parent(parent: Module | null | undefined) {
    warnOfParent();
    stateOf(this).parent = parent;
  }
}

export type Module = Shape;
export const Module = legacyConstructor(Object.defineProperty(Shape, 'name', { value: 'Module' }));

// A setter of that name on Object.prototype must not get a module's exports.
defineHidden(Module.prototype, { exports: undefined });

/** A module that stands for code with no file of its own. */
export function detachedModule(filename: string, id = filename): Module {
  const module = new Module(id);
  module.filename = filename;
  module.paths = Module._nodeModulePaths(dirname(filename));
  return module;
}

/** The files that led to a `require`, nearest first. */
export function requireStack(parent: Module | null | undefined): string[] {
  const chain = new Set<Module>();
  for (let at = parent; at && !chain.has(at); at = stateOf(at).parent ?? undefined) chain.add(at);
  return [...chain].map(({ filename, id }) => filename || id);
}

export const notFound = (specifier: string, parent: Module | null | undefined): Error =>
  load('modules/errors').moduleNotFound(specifier, requireStack(parent));
