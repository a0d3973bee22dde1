// Tells an ES module from CommonJS by how it fails to compile as CommonJS.
import { ModuleRecord } from 'native:module_record';

const ONLY_IN_MODULES = /^Cannot use (import statement|'import.meta') outside a module|^Unexpected token 'export'/;

export function showsModuleSyntax(error: unknown): boolean {
  return error instanceof SyntaxError && ONLY_IN_MODULES.test(error.message);
}

/** `error` is what compiling `source` as a script or as CommonJS raised. */
export function isModuleAfterAll(error: unknown, source: string): boolean {
  if (showsModuleSyntax(error)) return true;
  if (!(error instanceof SyntaxError)) return false;
  // A top-level await fails in many ways, and so does declaring `require` or `module`.
  try {
    new ModuleRecord().compileIn(undefined, source, { filename: '', lineOffset: 0, columnOffset: 0 });
    return true;
  } catch {
    return false;
  }
}
