// `require`: from a specifier to a module's exports, through the cache.
import { load } from 'eddy:library';
import { isProxy } from 'native:modules';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { dirname } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { builtinName, loadBuiltin } from './builtins.ts';
import { interception, tracerOf } from './interception.ts';
import { Module, type ResolveOptions, stateOf } from './module.ts';

/** By the requiring folder and the specifier. An entry counts only while its file is in the cache. */
const resolved = new Map<string, string>();
const tracer = tracerOf('module.require');

/** The prototype of half-made exports, while a cycle has let them out. */
const cycleWatcher: object = new Proxy(
  {},
  {
    get(target, key) {
      if (key in target || key === '__esModule') return Reflect.get(target, key);
      const message = `Accessing non-existent property '${String(key)}' of module exports inside circular dependency`;
      process.emitWarning(message, 'Warning');
      return undefined;
    },
  },
);

function hasPrototype(value: unknown, prototype: object): value is { __esModule?: unknown } {
  return typeof value === 'object' && value !== null && !isProxy(value) && Object.getPrototypeOf(value) === prototype;
}

function adopt(parent: Module | null | undefined, child: Module): void {
  if (Array.isArray(parent?.children) && !parent.children.includes(child)) parent.children.push(child);
}

function reuse(module: Module, parent: Module | null | undefined): unknown {
  adopt(parent, module);
  if (module.loaded) return module.exports;
  if (!stateOf(module).isExecuting) return module.exports;
  if (stateOf(module).format === 'module') {
    throw load('modules/errors').ERR_REQUIRE_CYCLE_MODULE(
      `require() ES Module ${module.id}`,
      stateOf(module).parent?.filename ?? undefined,
    );
  }
  const { exports } = module;
  if (hasPrototype(exports, Object.prototype) && !exports.__esModule) Reflect.setPrototypeOf(exports, cycleWatcher);
  return exports;
}

/** Runs a module that is in the cache, and takes it out again if that fails. */
function run(module: Module, filename: string, parent: Module | null | undefined): unknown {
  const state = stateOf(module);
  state.isReserved = false;
  state.isExecuting = true;
  let succeeded = false;
  // Not a catch, so that an uncaught error still points at the line that threw it.
  try {
    module.load(filename);
    succeeded = true;
    state.finalExports = { value: module.exports };
  } finally {
    state.isExecuting = false;
    if (!succeeded) {
      delete Module._cache[filename];
      const index = parent?.children?.indexOf(module) ?? -1;
      if (index >= 0) parent?.children.splice(index, 1);
    } else if (hasPrototype(module.exports, cycleWatcher)) {
      Reflect.setPrototypeOf(module.exports, Object.prototype);
    }
  }
  return module.exports;
}

/** `known` is what hooks have said of the file. */
export function requireFile(
  filename: string,
  parent: Module | null | undefined,
  isMain: boolean,
  known?: { url: string; format?: string; source?: string },
): unknown {
  let module = Module._cache[filename];
  if (module !== undefined && (module.loaded || !stateOf(module).isReserved)) return reuse(module, parent);
  if (module === undefined) {
    module = new Module(filename, parent);
    if (known !== undefined) Object.assign(stateOf(module), known);
  } else {
    adopt(parent, module);
  }
  if (isMain) {
    process.mainModule = module;
    module.id = '.';
    stateOf(module).parent = null;
  }
  interception.onFile?.(filename);
  Module._cache[filename] = module;
  return run(module, filename, parent);
}

export function requireBuiltin(specifier: string): unknown {
  const name = builtinName(specifier);
  if (name === undefined) throw load('modules/errors').ERR_UNKNOWN_BUILTIN_MODULE(specifier);
  return loadBuiltin(name);
}

export function _load(specifier: string, parent?: Module | null, isMain = false): unknown {
  if (interception.hasSyncHooks) return load('modules/hooks/required').requireWithHooks(specifier, parent, isMain);
  if (specifier.startsWith('node:')) return requireBuiltin(specifier);
  const key = parent ? `${parent.path}\0${specifier}` : '';
  const before = resolved.get(key);
  if (before !== undefined && Module._cache[before] !== undefined) return requireFile(before, parent, isMain);
  const filename = Module._resolveFilename(specifier, parent, isMain);
  if (builtinName(filename) !== undefined && Module._cache[filename] === undefined) return requireBuiltin(filename);
  if (parent) resolved.set(key, filename);
  return requireFile(filename, parent, isMain);
}

export function tracedLoad(specifier: string, parent: Module | null | undefined, isMain: boolean): unknown {
  const tracing = tracer();
  if (tracing === undefined) return Module._load(specifier, parent, isMain);
  const context = { parentFilename: parent?.filename, id: specifier };
  return tracing.traceSync(Module._load, context, Module, specifier, parent, isMain);
}

/** The longest of the name's extensions that has a handler. */
function extensionOf(filename: string): string {
  const nameStart = filename.lastIndexOf('/') + 1;
  for (let dot = filename.indexOf('.', nameStart + 1); dot >= 0; dot = filename.indexOf('.', dot + 1)) {
    if (Module._extensions[filename.slice(dot)]) return filename.slice(dot);
  }
  return '.js';
}

/** Methods of every module. */
export const requireMethods = {
  load(this: Module, filename: string): void {
    this.filename ??= filename;
    this.paths ??= Module._nodeModulePaths(dirname(filename));
    Module._extensions[extensionOf(filename)](this, filename);
    this.loaded = true;
  },

  require(this: Module, specifier: string): unknown {
    validateString(specifier, 'id');
    if (specifier === '') throw ERR_INVALID_ARG_VALUE('id', specifier, 'must be a non-empty string');
    return tracedLoad(specifier, this, false);
  },
};

export function makeRequire(module: Module): (specifier: string) => unknown {
  const { loader } = stateOf(module);
  function require(specifier: string): unknown {
    return loader === undefined ? module.require(specifier) : loader.require(specifier);
  }
  function resolve(specifier: string, options?: ResolveOptions): string {
    validateString(specifier, 'request');
    if (loader !== undefined) return loader.resolve(specifier, options);
    if (!interception.hasSyncHooks) return Module._resolveFilename(specifier, module, false, options);
    return load('modules/hooks/required').resolveWithHooks(specifier, module, false, options).filename;
  }
  resolve.paths = function paths(specifier: string): string[] | null {
    validateString(specifier, 'request');
    return Module._resolveLookupPaths(specifier, module);
  };
  require.resolve = resolve;
  Object.defineProperty(require, 'main', {
    value: process.mainModule,
    writable: true,
    enumerable: true,
    configurable: true,
  });
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}
