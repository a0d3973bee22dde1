// The modules of --experimental-vm-modules, which a program links by itself.
import { kErrored, kEvaluating, kLinked, kUnlinked, ModuleRecord } from 'native:module_record';
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_THIS } from '../core/errors.ts';
import { kInspect } from '../core/properties.ts';
import { validateArray, validateFunction, validateObject, validateString } from '../core/validate.ts';
import { ERR_SOURCE_PHASE_NOT_DEFINED } from '../modules/errors.ts';
import type { Attributes } from '../modules/esm/types.ts';
import { warnExperimental } from '../process/warnings.ts';
import { inspect } from '../util/inspect.ts';
import { isModuleNamespaceObject } from '../util/types.ts';
import { validateContext } from './context.ts';
import * as errors from './errors.ts';
import { setImporter } from './importers.ts';
import { type RunOptions, readLimits, readOrigin, type SourceOptions } from './script.ts';

const STATUS_NAMES = ['unlinked', 'linking', 'linked', 'evaluating', 'evaluated', 'errored'];

interface ModuleOptions {
  identifier?: string;
  context?: object;
}

type Linker = (specifier: string, referrer: Module, extra: { attributes: Attributes; assert: Attributes }) => unknown;
type Request = Readonly<{ specifier: string; attributes: Attributes; phase: string }>;

/** How many modules of each context have been named by default. */
const unnamedCounts = new WeakMap<object, number>();

class LinkedRecord extends ModuleRecord {
  identifier = '';
  context: object | undefined;
  imports: readonly Request[] = [];
  links: LinkedRecord[] | undefined;
  isLinking = false;
  linkFailure: { error: unknown } | undefined;
  onMeta: ((meta: object) => void) | undefined;
  onEvaluate: (() => void) | undefined;

  get statusName(): string {
    return this.linkFailure ? 'errored' : this.isLinking ? 'linking' : STATUS_NAMES[this.status()];
  }

  get failure(): unknown {
    return this.linkFailure ? this.linkFailure.error : this.error();
  }

  override dependency(index: number): LinkedRecord {
    if (this.links !== undefined) return this.links[index];
    throw errors.ERR_VM_MODULE_LINK_FAILURE(
      `request for '${this.imports[index].specifier}' can not be resolved on module '${this.identifier}' that is not linked`,
    );
  }

  override sourceObject(index: number): object {
    throw ERR_SOURCE_PHASE_NOT_DEFINED(this.dependency(index).identifier);
  }

  override fillMeta(meta: object): void {
    this.onMeta?.(meta);
  }

  override fillExports(): void {
    this.onEvaluate?.();
  }
}

const records = new WeakMap<object, LinkedRecord>();

function recordOf(module: object, type = 'Module'): LinkedRecord {
  const record = records.get(module);
  if (record === undefined) throw ERR_INVALID_THIS(type);
  return record;
}

function linkable(candidate: unknown, importer: LinkedRecord): LinkedRecord {
  const record = records.get(candidate as object);
  if (record === undefined) throw errors.ERR_VM_MODULE_NOT_MODULE();
  if (record.context !== importer.context) throw errors.ERR_VM_MODULE_DIFFERENT_CONTEXT();
  return record;
}

async function linkGraph(module: Module, linker: Linker): Promise<void> {
  const record = recordOf(module);
  const linkOne = async ({ specifier, attributes }: Request): Promise<LinkedRecord> => {
    const answer = await linker(specifier, module, { attributes, assert: attributes });
    const dependency = linkable(answer, record);
    if (dependency.statusName === 'errored') {
      const error = errors.ERR_VM_MODULE_LINK_FAILURE(`request for '${specifier}' resolved to an errored module`);
      throw Object.assign(error, { cause: dependency.failure });
    }
    if (dependency.statusName === 'unlinked') await linkGraph(answer as Module, linker);
    return dependency;
  };
  record.isLinking = true;
  try {
    record.links = await Promise.all(record.imports.map(linkOne));
  } catch (error) {
    record.linkFailure = { error };
    throw error;
  } finally {
    record.isLinking = false;
  }
}

export class Module {
  constructor(options: ModuleOptions) {
    warnExperimental('VM Modules');
    if (new.target === Module) throw new TypeError('Module is not a constructor');
    validateObject(options, 'options');
    let { context, identifier } = options;
    if (context !== undefined) {
      validateObject(context, 'context');
      validateContext(context, 'options.context');
    }
    if (identifier === undefined) {
      const count = unnamedCounts.get(context ?? globalThis) ?? 0;
      unnamedCounts.set(context ?? globalThis, count + 1);
      identifier = `vm:module(${count})`;
    }
    validateString(identifier, 'options.identifier');
    records.set(this, Object.assign(new LinkedRecord(), { context, identifier }));
  }

  get identifier(): string {
    return recordOf(this).identifier;
  }

  get context(): object | undefined {
    return recordOf(this).context;
  }

  get status(): string {
    return recordOf(this).statusName;
  }

  get namespace(): object {
    if (recordOf(this).status() < kLinked) throw errors.ERR_VM_MODULE_STATUS('must not be unlinked or linking');
    return recordOf(this).namespace();
  }

  get error(): unknown {
    if (recordOf(this).statusName !== 'errored') throw errors.ERR_VM_MODULE_STATUS('must be errored');
    return recordOf(this).failure;
  }

  async link(linker: Linker): Promise<void> {
    const record = recordOf(this);
    validateFunction(linker, 'linker');
    if (record.statusName === 'linked') throw errors.ERR_VM_MODULE_ALREADY_LINKED();
    if (record.statusName !== 'unlinked') throw errors.ERR_VM_MODULE_STATUS('must be unlinked');
    await linkGraph(this, linker);
    record.instantiate(record.context);
  }

  evaluate(options: RunOptions = {}): Promise<void> {
    try {
      const record = recordOf(this);
      const limits = readLimits(options);
      if (record.status() < kLinked || record.status() === kEvaluating) {
        throw errors.ERR_VM_MODULE_STATUS('must be one of linked, evaluated, or errored');
      }
      return record.evaluate(record.context, limits);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  [kInspect](depth: number | null, options: object): unknown {
    const { statusName: status, identifier, context } = recordOf(this);
    const { name } = this.constructor;
    if (depth !== null && depth < 0) return `[${name}]`;
    const shown = Object.setPrototypeOf({ status, identifier, context }, Object.getPrototypeOf(this));
    return inspect(shown, { ...options, customInspect: false });
  }
}

export class SourceTextModule extends Module {
  #specifiers: readonly string[] | undefined;

  constructor(
    source: string,
    options: ModuleOptions & SourceOptions & { initializeImportMeta?: (meta: object, module: Module) => void } = {},
  ) {
    validateString(source, 'sourceText');
    super(options);
    const record = recordOf(this);
    const { initializeImportMeta, importModuleDynamically } = options;
    if (initializeImportMeta !== undefined) validateFunction(initializeImportMeta, 'options.initializeImportMeta');
    // A symbol of its own keeps this object alive for as long as its code may ask for `import.meta`.
    const origin = { ...readOrigin({ ...options, filename: record.identifier }, ''), importer: Symbol('module') };
    if (record.compileIn(record.context, source, origin)) throw errors.ERR_VM_MODULE_CACHED_DATA_REJECTED();
    setImporter(origin.importer, importModuleDynamically, this);
    record.onMeta = (meta) => initializeImportMeta?.(meta, this);
    const toRequest = ({ specifier, attributes, wantsSource }: ReturnType<ModuleRecord['requests']>[number]): Request =>
      Object.freeze({
        __proto__: null,
        specifier,
        attributes: Object.freeze(attributes),
        phase: wantsSource ? 'source' : 'evaluation',
      });
    record.imports = Object.freeze(record.requests().map(toRequest));
  }

  get moduleRequests(): readonly Request[] {
    return recordOf(this, 'SourceTextModule').imports;
  }

  get dependencySpecifiers(): readonly string[] {
    this.#specifiers ??= Object.freeze(this.moduleRequests.map(({ specifier }) => specifier));
    return this.#specifiers;
  }

  linkRequests(modules: Module[]): void {
    const record = recordOf(this, 'SourceTextModule');
    if (record.statusName !== 'unlinked') throw errors.ERR_VM_MODULE_STATUS('must be unlinked');
    validateArray(modules, 'modules');
    const links = modules.map((module) => linkable(module, record));
    if (links.length !== record.imports.length)
      throw errors.ERR_MODULE_LINK_MISMATCH('Modules to be linked do not match requested modules');
    const chosen = new Map<string, LinkedRecord>();
    for (const [i, { specifier, attributes }] of record.imports.entries()) {
      const key = JSON.stringify([specifier, Object.entries(attributes).sort()]);
      if ((chosen.get(key) ?? links[i]) !== links[i]) {
        throw errors.ERR_MODULE_LINK_MISMATCH(
          `Module request '${specifier}' at index ${i} must be linked to the same module as an earlier request`,
        );
      }
      chosen.set(key, links[i]);
    }
    record.links = links;
  }

  instantiate(): void {
    const record = recordOf(this, 'SourceTextModule');
    if (record.status() !== kUnlinked) throw errors.ERR_VM_MODULE_STATUS('must be unlinked');
    if (record.links === undefined) throw errors.ERR_VM_MODULE_LINK_FAILURE('module is not linked');
    record.instantiate(record.context);
  }

  hasTopLevelAwait(): boolean {
    return recordOf(this, 'SourceTextModule').hasTopLevelAwait();
  }

  hasAsyncGraph(): boolean {
    const record = recordOf(this, 'SourceTextModule');
    if (record.status() < kLinked) throw errors.ERR_VM_MODULE_STATUS('must be instantiated');
    return record.isGraphAsync();
  }

  createCachedData(): Buffer {
    const record = recordOf(this, 'SourceTextModule');
    if (record.status() >= kEvaluating) throw errors.ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA();
    return Buffer.from(record.cachedData());
  }
}

export class SyntheticModule extends Module {
  constructor(exportNames: string[], evaluateCallback: (this: SyntheticModule) => void, options: ModuleOptions = {}) {
    if (!Array.isArray(exportNames) || exportNames.some((name) => typeof name !== 'string')) {
      throw ERR_INVALID_ARG_TYPE('exportNames', 'Array of unique strings', exportNames);
    }
    const repeated = exportNames.find((name, i) => exportNames.indexOf(name) !== i);
    if (repeated !== undefined) throw ERR_INVALID_ARG_VALUE(`exportNames.${repeated}`, repeated, 'is duplicated');
    validateFunction(evaluateCallback, 'evaluateCallback');
    super(options);
    const record = recordOf(this);
    record.onEvaluate = () => evaluateCallback.call(this);
    record.synthesize(record.identifier, exportNames);
    record.instantiate(record.context);
  }

  /** It has no dependencies, and so is linked from the start. */
  override async link(): Promise<void> {
    recordOf(this, 'SyntheticModule');
  }

  setExport(name: string, value: unknown): void {
    const record = recordOf(this, 'SyntheticModule');
    validateString(name, 'name');
    record.setExport(name, value);
  }
}

/** What `import()` gives for the answer of an `importModuleDynamically` callback. */
export function imported(answer: unknown, wantsSource: boolean): object {
  if (isModuleNamespaceObject(answer) && !wantsSource) return answer as object;
  const record = records.get(answer as object);
  if (record === undefined) throw errors.ERR_VM_MODULE_NOT_MODULE();
  if (record.linkFailure || record.status() === kErrored) throw record.failure;
  if (wantsSource) throw ERR_SOURCE_PHASE_NOT_DEFINED(record.identifier);
  return (answer as Module).namespace;
}
