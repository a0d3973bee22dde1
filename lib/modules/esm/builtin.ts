// A built-in module as `import` sees it.
//
// Many exports are getters that load more of the library. V8 does not tell which names an importer
// binds, so a getter is run once some importer's source could be naming it.
import { requireBuiltin } from '../require.ts';
import { Unit } from './unit.ts';

const TAKES_ALL = /\b(?:import|export)\s*(?:[^\s,;'"]+\s*,\s*)?[*/]/;
const LONGEST_SEARCHED = 1 << 16;

const made: BuiltinUnit[] = [];

export class BuiltinUnit extends Unit {
  readonly #exports: object;
  readonly #names: string[];
  readonly #unread: Set<string>;

  constructor(url: string) {
    super(url, 'builtin');
    this.#exports = requireBuiltin(url) as object;
    this.#names = Object.keys(this.#exports).filter((name) => name !== 'default');
    this.#unread = new Set(this.#names.filter((name) => Object.getOwnPropertyDescriptor(this.#exports, name)?.get));
    this.synthesize(url, ['default', ...this.#names]);
    this.instantiate();
    this.evaluate();
    made.push(this);
  }

  override fillExports(): void {
    this.setExport('default', this.#exports);
    for (const name of this.#names) {
      if (!this.#unread.has(name)) this.setExport(name, Reflect.get(this.#exports, name));
    }
  }

  override importedBy(text: string | undefined): void {
    if (this.#unread.size === 0) return;
    const takesAll = text === undefined || text.length > LONGEST_SEARCHED || TAKES_ALL.test(text);
    for (const name of this.#unread) {
      if (!takesAll && !text.includes(name)) continue;
      this.setExport(name, Reflect.get(this.#exports, name));
      this.#unread.delete(name);
    }
  }
}

export function syncBuiltinESMExports(): void {
  for (const unit of made) unit.fillExports();
}
