// Who answers `import()` in code that `vm` compiled. V8 keeps a symbol with the code, and gives it back.
import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { validateFunction } from '../core/validate.ts';
import type { Attributes } from '../modules/esm/types.ts';
import { warnExperimental } from '../process/warnings.ts';

export const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');

/** The same for Eddy's own use, with no warning. */
export const MAIN_LOADER = Symbol('main loader');

type Callback = (specifier: string, referrer: object, attributes: Attributes, phase: string) => unknown;
export type Importer = Callback | typeof USE_MAIN_CONTEXT_DEFAULT_LOADER | typeof MAIN_LOADER | undefined;

// Shared, so that V8 can reuse what it has compiled from the same source.
const NO_CALLBACK = Symbol('no callback');
const NO_FLAG = Symbol('no flag');

/** By the symbol of some code, or by a context's sandbox. */
const importers = new WeakMap<WeakKey, { importer: Importer; referrer: object }>();

export function validateImporter(importer: Importer): void {
  if (importer !== undefined && importer !== USE_MAIN_CONTEXT_DEFAULT_LOADER) {
    validateFunction(importer, 'options.importModuleDynamically');
  }
}

/** The symbol to compile with. With none, the main loader answers. */
export function symbolFor(importer: Importer): symbol | undefined {
  if (importer === MAIN_LOADER) return undefined;
  validateImporter(importer);
  if (importer === USE_MAIN_CONTEXT_DEFAULT_LOADER) return importer;
  if (importer === undefined) return NO_CALLBACK;
  return hasOption('--experimental-vm-modules') ? Symbol('importer') : NO_FLAG;
}

/** `referrer` stays alive for as long as `key` does. */
export function setImporter(key: WeakKey | undefined, importer: Importer, referrer: object): void {
  const isShared = key === USE_MAIN_CONTEXT_DEFAULT_LOADER || key === NO_CALLBACK || key === NO_FLAG;
  if (key !== undefined && !isShared) importers.set(key, { importer, referrer });
}

export async function importFor(
  key: WeakKey,
  filename: unknown,
  specifier: string,
  attributes: Attributes,
  wantsSource: boolean,
): Promise<object> {
  const entry = importers.get(key);
  if (key === USE_MAIN_CONTEXT_DEFAULT_LOADER || entry?.importer === USE_MAIN_CONTEXT_DEFAULT_LOADER) {
    warnExperimental('vm.USE_MAIN_CONTEXT_DEFAULT_LOADER');
    return load('modules/esm/loader').importFrom(filename, specifier, attributes, wantsSource);
  }
  if (key === NO_FLAG || (entry?.importer && !hasOption('--experimental-vm-modules'))) {
    throw load('vm/errors').ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG();
  }
  if (typeof entry?.importer !== 'function') throw load('vm/errors').ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING();
  const { importer, referrer } = entry;
  const answer = await importer(specifier, referrer, attributes, wantsSource ? 'source' : 'evaluation');
  return load('vm/module').imported(answer, wantsSource);
}
