// `mock.module()`. For `import`, a hook swaps in a small module that reads the mock back from here.
import { defineError, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_STATE } from '../../core/errors.ts';
import { defineHidden } from '../../core/properties.ts';
import { validateBoolean, validateObject } from '../../core/validate.ts';
import { builtinName } from '../../modules/builtins.ts';
import { resolveNow } from '../../modules/esm/loader.ts';
import { fileFormat } from '../../modules/esm/resolve.ts';
import type { Hook } from '../../modules/hooks/chain.ts';
import { registerHooks } from '../../modules/hooks/sync.ts';
import { pathOf, urlOfName } from '../../modules/locations.ts';
import { Module } from '../../modules/module.ts';
import { process } from '../../process/process.ts';
import { warnExperimental } from '../../process/warnings.ts';

export interface ModuleOptions {
  cache?: boolean;
  exports?: Record<string, unknown>;
  namedExports?: Record<string, unknown>;
  defaultExport?: unknown;
}

const ERR_CANNOT_MOCK = defineError(
  'ERR_INVALID_STATE',
  Error,
  'Cannot create mock because named exports cannot be applied to the provided default export.',
);

const REGISTRY = 'eddy.moduleMocks';
const QUERY = /[?&]node-test-mock=(\d+)$/;

const active = new Map<string, ModuleMock>();
/** By the number in the URL of each module that has been swapped in. */
const imported: ModuleMock[] = [];
let isInstalled = false;

class ModuleMock {
  readonly #caches: boolean;
  readonly #isCommonJs: boolean;
  readonly #exports: Record<string, unknown>;
  #required: { value: unknown } | undefined;
  #number: number | undefined;

  constructor(url: string, exports: Record<string, unknown>, caches: boolean) {
    this.#caches = caches;
    this.#exports = exports;
    this.#isCommonJs = url.startsWith('node:') || Boolean(fileFormat(pathOf(url))?.startsWith('commonjs') ?? true);
  }

  /** What `require` gives. */
  get moduleExports(): unknown {
    if (this.#required !== undefined && this.#caches) return this.#required.value;
    const { default: _, ...named } = Object.getOwnPropertyDescriptors(this.#exports);
    const value = 'default' in this.#exports ? this.#exports.default : {};
    if (Object.keys(named).length > 0) {
      if (Object(value) !== value) throw ERR_CANNOT_MOCK();
      Object.defineProperties(value, named);
    }
    this.#required = { value };
    return value;
  }

  get namespace(): Record<string, unknown> {
    return this.#isCommonJs ? { ...this.#exports, default: this.moduleExports } : this.#exports;
  }

  /** Each new URL gives a new module. */
  swapUrl(url: string): string {
    if (this.#number === undefined || !this.#caches) this.#number = imported.push(this) - 1;
    return `${url}${url.includes('?') ? '&' : '?'}node-test-mock=${this.#number}`;
  }

  sourceFor(number: string): string {
    const names = new Set([...Object.keys(this.#exports), ...(this.#isCommonJs ? ['default'] : [])]);
    const lines = [...names]
      .map((name) => JSON.stringify(name))
      .map((name, i) => `const _${i} = mock[${name}]; export { _${i} as ${name} };`);
    return [`const mock = process[Symbol.for('${REGISTRY}')][${number}].namespace;`, ...lines].join('\n');
  }
}

const resolve: Hook = (specifier, context, next) => {
  const resolved = next(specifier, context) as { url: string };
  const isImport = [...(context as { conditions: Iterable<string> }).conditions].includes('import');
  const mock = isImport ? active.get(resolved.url) : undefined;
  return mock === undefined ? resolved : { url: mock.swapUrl(resolved.url), format: 'module', importAttributes: {} };
};

const load: Hook = (url, context, next) => {
  const number = QUERY.exec(url)?.[1];
  return number === undefined
    ? next(url, context)
    : { format: 'module', source: imported[Number(number)].sourceFor(number), shortCircuit: true };
};

function install(): void {
  isInstalled = true;
  defineHidden(process, { [Symbol.for(REGISTRY)]: imported });
  registerHooks({ resolve, load });
  const original = Module._load;
  Module._load = (specifier, parent, isMain) => {
    if (active.size === 0) return original(specifier, parent, isMain);
    const builtin = builtinName(specifier);
    const mock = active.get(
      builtin === undefined ? urlOfName(Module._resolveFilename(specifier, parent, isMain)) : `node:${builtin}`,
    );
    return mock === undefined ? original(specifier, parent, isMain) : mock.moduleExports;
  };
}

function exportsOf(options: ModuleOptions): Record<string, unknown> {
  const { exports, namedExports = {} } = options;
  validateObject(namedExports, 'options.namedExports');
  if (exports === undefined) {
    const copy = Object.create(null, Object.getOwnPropertyDescriptors(namedExports));
    return 'defaultExport' in options ? Object.assign(copy, { default: options.defaultExport }) : copy;
  }
  validateObject(exports, 'options.exports');
  const clash = ['namedExports', 'defaultExport'].find((key) => key in options);
  if (clash !== undefined)
    throw ERR_INVALID_ARG_VALUE('options.exports', exports, `cannot be used with 'options.${clash}'`);
  return exports;
}

export function mockModule(specifier: unknown, options: ModuleOptions, callerFile: string): { restore(): void } {
  warnExperimental('Module mocking');
  if (typeof specifier !== 'string' && typeof Object(specifier).href !== 'string') {
    throw ERR_INVALID_ARG_TYPE('specifier', ['string', 'URL'], specifier);
  }
  validateObject(options, 'options');
  const { cache = false } = options;
  validateBoolean(cache, 'options.cache');
  const exports = exportsOf(options);
  const url = resolveNow(String(specifier), urlOfName(callerFile)).replace(QUERY, '');
  if (active.has(url)) throw ERR_INVALID_STATE(`Cannot mock '${specifier}'. The module is already mocked.`);
  if (!isInstalled) install();
  const mock = new ModuleMock(url, exports, cache);
  active.set(url, mock);
  return {
    restore(): void {
      if (active.get(url) === mock) active.delete(url);
    },
  };
}
