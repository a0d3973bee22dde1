import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { answerImports, hooks as importHooks } from 'native:module_record';
import { hooks as resolverHooks } from 'native:module_resolver';
import { defineLazy } from '../core/properties.ts';
import { onStart } from '../core/startup.ts';
import { validateString } from '../core/validate.ts';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';
import { builtinName, handedOut, loadBuiltin } from './builtins.ts';
import { _compile, extensions, wrapping } from './commonjs.ts';
import { _findPath, _initPaths, _nodeModulePaths, _resolveFilename, _resolveLookupPaths } from './lookup.ts';
import { executeMain } from './main.ts';
import { Module } from './module.ts';
import { _load, requireMethods } from './require.ts';
import { readSettings, settings } from './settings.ts';

declare module '../process/process.ts' {
  interface Process {
    mainModule?: Module;
  }
}

Object.assign(Module.prototype, requireMethods, { _compile });
Object.assign(Module, wrapping, {
  _cache: Object.create(null),
  _pathCache: Object.create(null),
  _extensions: extensions,
  globalPaths: [],
  _findPath,
  _nodeModulePaths,
  _resolveLookupPaths,
  _load,
  _resolveFilename,
  _initPaths,
  runMain: executeMain,
});

function getBuiltinModule(id: string): object | undefined {
  validateString(id, 'id');
  const name = builtinName(id);
  return name === undefined ? undefined : loadBuiltin(name);
}

Object.assign(process, {
  getBuiltinModule,
  loadEnvFile: (path?: unknown) => load('cli/env-file').loadEnvFile(path),
  setSourceMapsEnabled: (enabled: boolean) => load('source-map/registry').setSourceMapsEnabled(enabled),
});
Object.defineProperty(process, 'sourceMapsEnabled', {
  get: () => settings.sourceMaps.enabled,
  enumerable: true,
  configurable: true,
});
Object.defineProperty(process, 'moduleLoadList', {
  get: () => [...handedOut].map((name) => `NativeModule ${name}`),
  enumerable: true,
  configurable: true,
});
defineLazy(process, { allowedNodeEnvironmentFlags: () => load('cli/allowed-flags').allowedFlags });

const warnedMappings = new Set<string>();

resolverHooks.onDeprecatedResolution = (message, code) => {
  // A trailing slash is the package's fault, so each is reported once, whoever imports it.
  const mapping = code === 'DEP0155' ? message.replace(/ imported from .*|\. Mapping .*/s, '') : undefined;
  if (mapping === undefined || !warnedMappings.has(mapping)) emitWarning(message, 'DeprecationWarning', code);
  if (mapping !== undefined) warnedMappings.add(mapping);
};
importHooks.importDynamically = (specifier, attributes, wantsSource, referrer, importer, sandbox) =>
  importer !== undefined || (typeof referrer !== 'string' && sandbox !== undefined)
    ? load('vm/importers').importFor((importer ?? sandbox) as WeakKey, referrer, specifier, attributes, wantsSource)
    : load('modules/esm/loader').importFrom(referrer, specifier, attributes, wantsSource);

// The engine adds WebAssembly to each new context, so it is not in the snapshot.
const wasmStreaming = {
  compileStreaming: (source: unknown, ...options: unknown[]) => load('modules/wasm-streaming').compile(source, options),
  instantiateStreaming: (source: unknown, ...rest: unknown[]) =>
    load('modules/wasm-streaming').instantiate(source, rest),
};

onStart(() => {
  readSettings(process.env);
  _initPaths();
  if (!settings.requiresModules) process.features.require_module = false;
  if (!settings.stripsTypes) Object.assign(process.features, { typescript: false });
  answerImports();
  Object.assign(Reflect.get(globalThis, 'WebAssembly') ?? {}, wasmStreaming);
  if (hasOption('--report-files')) load('cli/watched').reportFiles();
  if (hasOption('--disable-proto')) load('cli/disable-proto').disableProto();
  if (hasOption('--enable-source-maps')) load('source-map/registry').setSourceMapsEnabled(true);
});
