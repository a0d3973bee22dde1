// `require` of an ES module.
import { load } from 'eddy:library';
import { hasOption, optionValue } from 'native:engine';
import { kErrored, kEvaluating } from 'native:module_record';
import { process } from '../../process/process.ts';
import { emitWarning } from '../../process/warnings.ts';
import { isBuiltin } from '../builtins.ts';
import { isInPackage, nameOf, urlOfName } from '../locations.ts';
import { Module, requireStack, stateOf } from '../module.ts';
import { settings } from '../settings.ts';
import { findUnit, gather, keepUnit, link, resolveNow } from './loader.ts';
import { Unit } from './unit.ts';

const FLAGGED_COPY = "export * from 'original'; export { default } from 'original'; export const __esModule = true;";

let hasTraced = false;

function refuseAsync(root: Unit, parent: Module | null | undefined): never {
  const { ERR_REQUIRE_ASYNC_MODULE, requireStackNote } = load('modules/errors');
  const shows = hasOption('--experimental-print-required-tla');
  const advice = shows ? '' : ' To see where the top-level await comes from, use --experimental-print-required-tla.';
  const places = shows ? load('modules/esm/hints').describeAwaits(root) : '';
  throw ERR_REQUIRE_ASYNC_MODULE(
    `${advice}\nRequired module: ${nameOf(root.url)}${requireStackNote(requireStack(parent))}${places}`,
  );
}

export function runNow(unit: Unit, parent: Module | null | undefined): Record<string, unknown> {
  if (unit.status() === kEvaluating) {
    throw load('modules/errors').ERR_REQUIRE_CYCLE_MODULE(
      `require() ES Module ${nameOf(unit.url)}`,
      parent?.filename ?? undefined,
    );
  }
  gather(unit, true);
  link(unit);
  if (unit.isGraphAsync()) refuseAsync(unit, parent);
  const outcome = unit.evaluate();
  if (unit.status() !== kErrored) return unit.namespace();
  outcome.catch(() => {});
  throw load('modules/esm/hints').explainEvaluation(unit.error(), unit);
}

/** Transpiled importers look for `__esModule` to find a default export. */
export function exportsOf(unit: Unit, parent: Module | null | undefined): unknown {
  const namespace = runNow(unit, parent);
  if ('module.exports' in namespace) return namespace['module.exports'];
  if (!('default' in namespace) || '__esModule' in namespace) return namespace;
  const copy = keepUnit(`flagged ${unit.url}`, () =>
    Object.assign(new Unit(unit.url, 'module').define(FLAGGED_COPY), { dependencies: [unit] }),
  );
  return runNow(copy, parent);
}

function trace(filename: string, parent: Module | null | undefined): void {
  const mode = optionValue('--trace-require-module');
  const requirer = parent?.filename ?? parent?.id;
  if (hasTraced || mode === undefined || (mode === 'no-node-modules' && isInPackage(requirer ?? ''))) return;
  hasTraced = true;
  emitWarning(
    `CommonJS module ${requirer} is loading ES Module ${filename} using require().\n` +
      'Support for loading ES Module in require() is an experimental feature and might change at any time',
    'ExperimentalWarning',
  );
}

export function requireModule(module: Module, source: string, filename: string, wasDetected: boolean): void {
  const state = stateOf(module);
  const url = state.url ?? urlOfName(filename);
  const find = (): Unit => keepUnit(url, () => Unit.parse(url, source));
  if (module === process.mainModule && module.id === '.') {
    process.mainModule = undefined;
    delete Module._cache[filename];
    if (wasDetected) load('modules/esm/hints').warnOfMissingType(filename);
    load('modules/esm/entry').runAsMain(find);
    return;
  }
  if (!settings.requiresModules)
    throw load('modules/esm/hints').cannotRequire(filename, state.parent?.filename ?? undefined, source);
  state.format = 'module';
  trace(filename, state.parent);
  module.exports = exportsOf(find(), state.parent);
}

/** The `require` of CommonJS whose source came from a hook of `module.register` goes through those hooks too. */
export function hookedLoader(module: Module, url: string): NonNullable<ReturnType<typeof stateOf>['loader']> {
  const locate = (specifier: string): string => {
    try {
      return isBuiltin(specifier) ? specifier : urlOfName(Module._resolveFilename(specifier, module));
    } catch {
      return specifier; // A hook may know it.
    }
  };
  return {
    resolve(specifier, options) {
      const target = options?.paths
        ? urlOfName(Module._resolveFilename(specifier, module, false, options))
        : locate(specifier);
      return nameOf(resolveNow(target, url));
    },
    require(specifier) {
      const target = locate(specifier);
      if (target.endsWith('.node')) return Module._load(specifier, module);
      const attributes = Object.assign(Object.create(null), target.endsWith('.json') && { type: 'json' });
      const unit = findUnit(target, url, attributes, true) as Unit;
      if (unit.format === 'module' || unit.format === 'wasm') return exportsOf(unit, module);
      const running = unit.status() === kEvaluating && Module._cache[nameOf(unit.url)];
      return running ? running.exports : runNow(unit, module).default;
    },
  };
}
