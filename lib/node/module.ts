import { load } from 'eddy:library';
import { kFile, kFolder, kindOf } from 'native:module_resolver';
import { ERR_INVALID_ARG_VALUE, ERR_NOT_IMPLEMENTED } from '../core/errors.ts';
import { defineLazy } from '../core/properties.ts';
import { builtinModules, isBuiltin } from '../modules/builtins.ts';
import {
  compileCacheStatus,
  enableCompileCache,
  flushCompileCache,
  getCompileCacheDir,
} from '../modules/compile-cache.ts';
import { pathOf } from '../modules/locations.ts';
import { _preloadModules } from '../modules/main.ts';
import { detachedModule, Module, stateOf } from '../modules/module.ts';
import { makeRequire } from '../modules/require.ts';

function createRequire(location: string | { href: string }): (specifier: string) => unknown {
  let path: string;
  try {
    path = typeof location === 'string' && location[0] === '/' ? location : pathOf(Object(location).href ?? location);
  } catch {
    throw ERR_INVALID_ARG_VALUE(
      'filename',
      location,
      'must be a file URL object, file URL string, or absolute path string',
    );
  }
  const module = detachedModule(path.endsWith('/') ? `${path}noop.js` : path);
  if (path !== location && !path.endsWith('/')) stateOf(module).url = String(location);
  return makeRequire(module);
}

function _stat(path: string): number {
  const kind = kindOf(path);
  return kind === kFile ? 0 : kind === kFolder ? 1 : -2;
}

Object.defineProperty(Module, '_stat', {
  get: () => _stat,
  set() {
    throw ERR_NOT_IMPLEMENTED('replacing Module._stat');
  },
  configurable: true,
});

export default defineLazy(
  Object.assign(Module, {
    Module,
    builtinModules,
    constants: Object.freeze({ __proto__: null, compileCacheStatus }),
    createRequire,
    enableCompileCache,
    flushCompileCache,
    getCompileCacheDir,
    isBuiltin,
    _preloadModules,
  }),
  {
    findPackageJSON: () => load('modules/find-package').findPackageJSON,
    findSourceMap: () => load('source-map/registry').findSourceMap,
    getSourceMapsSupport: () => load('source-map/registry').getSourceMapsSupport,
    register: () => load('modules/hooks/register').register,
    registerHooks: () => load('modules/hooks/sync').registerHooks,
    setSourceMapsSupport: () => load('source-map/registry').setSourceMapsSupport,
    SourceMap: () => load('source-map/source-map').SourceMap,
    stripTypeScriptTypes: () => load('modules/typescript').stripTypeScriptTypes,
    syncBuiltinESMExports: () => load('modules/esm/builtin').syncBuiltinESMExports,
  },
);
