import { validateFunction } from '../core/validate.ts';
import { importFrom as importModule } from '../modules/esm/loader.ts';
import { resolve } from '../path/posix.ts';
import { pathToFileURL } from '../url/file-url.ts';

type Namespace = Record<string, unknown>;
type GlobalHooks = Partial<Record<'globalSetup' | 'globalTeardown', () => unknown>>;

/** Imports as a module in `folder` would. */
export function importFrom(specifier: string, folder: string): Promise<Namespace> {
  return importModule(pathToFileURL(`${folder}/`).href, specifier) as Promise<Namespace>;
}

export function importFile(path: string, folder: string): Promise<Namespace> {
  return importFrom(pathToFileURL(resolve(folder, path)).href, folder);
}

export async function importGlobalHooks(path: string, folder: string): Promise<GlobalHooks> {
  const exported = await importFile(path, folder);
  for (const name of ['globalSetup', 'globalTeardown']) {
    if (exported[name] !== undefined) validateFunction(exported[name], `globalSetupModule.${name}`);
  }
  return exported as GlobalHooks;
}
