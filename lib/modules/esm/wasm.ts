// A WebAssembly module joins the graph as a generated ES module, which imports what it imports.
import { warnExperimental } from '../../process/warnings.ts';
import type { Source } from './types.ts';
import { Unit } from './unit.ts';

type Exports = Record<string, unknown>;

declare const WebAssembly: {
  Module: {
    new (bytes: Source, options: object): object;
    imports(module: object): { module: string; name: string; kind: string }[];
    exports(module: object): { name: string; kind: string }[];
  };
  Instance: new (module: object, imports: object) => { exports: Exports };
  Global: new () => { value: unknown };
  LinkError: new (message: string) => Error;
};

const RESERVED_NAME = /^wasm(-js)?:/;

/** Between WebAssembly modules a global passes as itself, and to JavaScript as its value. */
const rawExports = new WeakMap<object, Exports>();

function forJavaScript(value: unknown): unknown {
  try {
    return value instanceof WebAssembly.Global ? value.value : value;
  } catch {
    return undefined; // A vector has no value in JavaScript.
  }
}

export class WasmUnit extends Unit {
  readonly #module: object;
  readonly #specifiers: string[];

  constructor(url: string, bytes: Source) {
    super(url, 'wasm');
    this.#module = new WebAssembly.Module(bytes, {
      builtins: ['js-string'],
      importedStringConstants: 'wasm:js/string-constants',
    });
    const imports = WebAssembly.Module.imports(this.#module);
    const exports = WebAssembly.Module.exports(this.#module);
    const refuse = (what: string, name: string): never => {
      throw new WebAssembly.LinkError(`Invalid Wasm ${what} "${name}" in ${url}`);
    };
    for (const { module, name } of imports) {
      if (module.startsWith('wasm-js:')) refuse('import', module);
      if (RESERVED_NAME.test(name)) refuse('import name', name);
    }
    for (const { name } of exports) if (RESERVED_NAME.test(name)) refuse('export name', name);

    this.#specifiers = [...new Set(imports.map(({ module }) => module))];
    const lines = [
      ...this.#specifiers.map((specifier, i) => `import * as i${i} from ${JSON.stringify(specifier)};`),
      `const all = import.meta.instantiate([${this.#specifiers.map((_, i) => `i${i}`)}]);`,
      ...exports.map(({ name }, i) => `const e${i} = all[${i}]; export { e${i} as ${JSON.stringify(name)} };`),
    ];
    this.define(lines.join('\n'));
  }

  override asSource(): object {
    return this.#module;
  }

  override fillMeta(meta: object): void {
    const instantiate = (namespaces: object[]): unknown[] => {
      warnExperimental('Importing WebAssembly module instances');
      const imports = namespaces.map((namespace, i) => [this.#specifiers[i], rawExports.get(namespace) ?? namespace]);
      const { exports } = new WebAssembly.Instance(this.#module, Object.fromEntries(imports));
      rawExports.set(this.namespace(), exports);
      return WebAssembly.Module.exports(this.#module).map(({ name }) => forJavaScript(exports[name]));
    };
    Object.assign(meta, { instantiate });
  }
}
