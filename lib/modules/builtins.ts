// The built-in modules are the files of lib/node, and those of lib/eddy as `eddy:NAME`.
import { libraryIds, load } from 'eddy:library';
import { ERR_NOT_IMPLEMENTED } from '../core/errors.ts';

/** Node has these. Naming them here turns "not found" into an error that says that Eddy lacks them. */
const LACKING = ['ffi', 'sea', 'sqlite', 'trace_events', 'wasi'];
const NEEDS_PREFIX = new Set(['ffi', 'sea', 'sqlite', 'test', 'test/reporters']);

const built = libraryIds.filter((id) => id.startsWith('node/')).map((id) => id.slice('node/'.length));
const names = new Map<string, string>();
for (const name of [...built, ...LACKING]) {
  names.set(`node:${name}`, name);
  if (!NEEDS_PREFIX.has(name)) names.set(name, name);
}

const own = libraryIds.filter((id) => id.startsWith('eddy/')).map((id) => id.replace('/', ':'));
for (const name of own) names.set(name, name);

export const builtinModules = Object.freeze([
  ...built.filter((name) => !NEEDS_PREFIX.has(name)),
  ...built.filter((name) => NEEDS_PREFIX.has(name)).map((name) => `node:${name}`),
]);

interface FileReader {
  readFileSync(path: string, encoding: 'utf8'): string;
}

/** The names of those that the program has loaded. */
export const handedOut = new Set<string>();

let fs: FileReader | undefined;
let ownReadFile: FileReader['readFileSync'] | undefined;

/** "fs" for "fs" and "node:fs". */
export const builtinName = (specifier: string): string | undefined => names.get(specifier);

export const builtinUrl = (name: string): string => (own.includes(name) ? name : `node:${name}`);

export function isBuiltin(specifier: string): boolean {
  return names.has(specifier);
}

export function loadBuiltin(name: string): object {
  if (LACKING.includes(name)) throw ERR_NOT_IMPLEMENTED(`node:${name}`);
  const exports = (load as (id: string) => { default: object })(
    own.includes(name) ? name.replace(':', '/') : `node/${name}`,
  ).default;
  handedOut.add(name);
  if (name === 'fs' && fs === undefined) {
    fs = exports as FileReader;
    ownReadFile = fs.readFileSync;
  }
  return exports;
}

/** The `fs` module, if the program has replaced its `readFileSync`, as virtual file systems do. */
export function patchedFs(): FileReader | undefined {
  return fs?.readFileSync === ownReadFile ? undefined : fs;
}
