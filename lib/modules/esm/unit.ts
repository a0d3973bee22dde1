// A module of any format, as a node of the import graph.
import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { ModuleRecord } from 'native:module_record';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors.ts';
import { dirname } from '../../path/posix.ts';
import type { Later } from '../interception.ts';
import { isFileUrl, pathOf } from '../locations.ts';
import { settings } from '../settings.ts';

export type Request = ReturnType<ModuleRecord['requests']>[number];

export class Unit extends ModuleRecord {
  readonly url: string;
  readonly format: string;
  isMain = false;
  /** The source of an ES module, until its imports are found. */
  text: string | undefined;
  imports: Request[] = [];
  dependencies: (Later<Unit> | undefined)[] = [];

  constructor(url: string, format: string) {
    super();
    this.url = url;
    this.format = format;
  }

  static parse(url: string, text: string): Unit {
    const unit = new Unit(url, 'module').define(text);
    if (settings.sourceMaps.enabled) load('source-map/registry').noteSource(url, text, unit.sourceMapUrl());
    return unit;
  }

  define(text: string): this {
    this.compile(text, this.url);
    this.text = text;
    this.imports = this.requests();
    return this;
  }

  /** Told of each importer's source, or of nothing if any export may be used. */
  importedBy(_text: string | undefined): void {}

  /** What `import source` gives. */
  asSource(): object {
    throw load('modules/errors').ERR_SOURCE_PHASE_NOT_DEFINED(this.url);
  }

  override dependency(index: number): Unit {
    return this.dependencies[index] as Unit;
  }

  override sourceObject(index: number): object {
    return this.dependency(index).asSource();
  }

  override fillMeta(meta: object): void {
    const { url } = this;
    function resolve(specifier: string, parent: string | { href: string } = url): string {
      const base = hasOption('--experimental-import-meta-resolve') ? parent : url;
      if (typeof base !== 'string' && !load('url/url').isURL(base)) {
        throw ERR_INVALID_ARG_TYPE('parentURL', ['string', 'URL'], base);
      }
      return load('modules/esm/loader').resolveNow(`${specifier}`, String(base));
    }
    if (isFileUrl(url)) {
      const filename = pathOf(url);
      Object.assign(meta, { dirname: dirname(filename), filename });
    }
    Object.assign(meta, { main: this.isMain, resolve, url });
  }
}

/** A module whose only export is its default. */
export class ValueUnit extends Unit {
  readonly value: unknown;

  constructor(url: string, format: string, value: unknown) {
    super(url, format);
    this.value = value;
    this.synthesize(url, ['default']);
  }

  override fillExports(): void {
    this.setExport('default', this.value);
  }
}
