// CommonJS, JSON and addons as `import` sees them. They share their instances with `require`.
import { load } from 'eddy:library';
import { kExportNames, recall, remember } from 'native:compile_cache';
import { compileCommonJs, readText } from 'native:modules';
import { parseJson, precompiled } from '../commonjs.ts';
import { interception } from '../interception.ts';
import { isFileUrl, nameOf } from '../locations.ts';
import { detachedModule, Module, stateOf } from '../module.ts';
import { requireFile, tracedLoad } from '../require.ts';
import { settings } from '../settings.ts';
import { Unit, ValueUnit } from './unit.ts';

interface Lexed {
  exports: string[];
  reexports: string[];
}

export function detectFormat(text: string, url: string, hint: 'typescript' | null): string {
  const filename = nameOf(url);
  const source = hint ? load('modules/typescript').stripFile(text, filename) : text;
  const suffix = hint ? '-typescript' : '';
  if (!settings.detectsModules) return `commonjs${suffix}`;
  try {
    precompiled.set(filename, { source, body: compileCommonJs(source, filename) });
  } catch (error) {
    if (load('modules/detect').isModuleAfterAll(error, source)) {
      load('modules/esm/hints').warnOfMissingType(filename);
      return `module${suffix}`;
    }
  }
  return `commonjs${suffix}`;
}

function lex(source: string): Lexed {
  const known = recall(kExportNames, source);
  if (known !== undefined) return JSON.parse(known);
  let lexed: Lexed = { exports: [], reexports: [] };
  try {
    lexed = load('vendor/cjs-module-lexer').parse(source);
  } catch {
    // Running the file reports its fault better.
  }
  remember(kExportNames, source, JSON.stringify(lexed));
  return lexed;
}

/** The names that a file's text shows it to export, with those of the files that it passes on whole. */
function exportNames(filename: string, source: string, seen = new Set([filename])): string[] {
  const { exports, reexports } = lex(source);
  const inherited = reexports.flatMap((specifier) => {
    try {
      const target = Module._resolveFilename(specifier, detachedModule(filename));
      if (!target.startsWith('/') || /\.(json|node)$/.test(target) || seen.has(target)) return [];
      return exportNames(target, readText(target), seen.add(target));
    } catch {
      return [];
    }
  });
  return exports.concat(inherited);
}

export class CommonJsUnit extends Unit {
  readonly filename: string;
  readonly #names: string[];
  readonly #source: string | undefined;

  /** `isOwnSource` is set if `source` is what `require` would read by itself. */
  constructor(url: string, format: 'commonjs' | 'addon', source: string, isOwnSource: boolean) {
    super(url, format);
    this.filename = nameOf(url);
    this.#source = isOwnSource ? undefined : source;
    this.#names = source === '' ? [] : exportNames(this.filename, source);
    this.synthesize(url, ['default', 'module.exports', ...this.#names]);
    if (Module._cache[this.filename] !== undefined) return;
    const reserved = detachedModule(this.filename);
    Module._cache[this.filename] = reserved;
    if (!isOwnSource && interception.asyncHooks !== undefined) {
      stateOf(reserved).loader = load('modules/esm/required').hookedLoader(reserved, url);
    }
    Object.assign(stateOf(reserved), {
      isReserved: true,
      url,
      source: this.#source,
      format: isOwnSource ? undefined : format,
    });
  }

  get isExecuting(): boolean {
    const module = Module._cache[this.filename];
    return module !== undefined && stateOf(module).isExecuting;
  }

  override fillExports(): void {
    const { filename, url, format, isMain } = this;
    const isPlain = isFileUrl(url) && this.#source === undefined && !interception.hasSyncHooks;
    const current = isPlain
      ? tracedLoad(filename, undefined, isMain)
      : requireFile(filename, undefined, isMain, { url, format, source: this.#source });
    const { finalExports = { value: current } } = stateOf(Module._cache[filename] ?? this);
    const exports = finalExports.value;
    for (const name of this.#names) {
      if (name === 'default' || !Object.hasOwn(Object(exports), name)) continue;
      try {
        this.setExport(name, Reflect.get(Object(exports), name));
      } catch {
        // A getter that throws leaves its export undefined.
      }
    }
    this.setExport('default', exports);
    this.setExport('module.exports', exports);
  }
}

export function jsonUnit(url: string, text: string): Unit {
  const filename = nameOf(url);
  if (!isFileUrl(url) || /[?#]/.test(url)) return new ValueUnit(url, 'json', parseJson(text, filename));
  let module = Module._cache[filename];
  if (!module?.loaded) {
    module = Object.assign(detachedModule(filename), { exports: parseJson(text, filename), loaded: true });
    Module._cache[filename] = module;
  }
  return new ValueUnit(url, 'json', module.exports);
}
