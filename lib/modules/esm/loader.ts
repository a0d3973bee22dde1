// The import graph. Finding and reading modules is synchronous, and so the same for `import` and for
// `require`; only the hooks of `module.register` make a step answer later.
import { load } from 'eddy:library';
import { kEvaluating, kLinked, kUnlinked } from 'native:module_record';
import { isTypeScript, withoutTypes } from '../format.ts';
import { interception, type Later, tracerOf } from '../interception.ts';
import { isFileUrl, nameOf, pathOf, urlOf } from '../locations.ts';
import { settings, takePause } from '../settings.ts';
import { defaultLoad, textOf } from './load.ts';
import { defaultResolve, workingFolderUrl } from './resolve.ts';
import type { Attributes, Loaded, Resolved } from './types.ts';
import { Unit, ValueUnit } from './unit.ts';

/** By URL, and by the `type` attribute if there is one. */
export const units = new Map<string, Later<Unit>>();
/** By the importer and the specifier, while there are no hooks. */
const resolutions = new Map<string, Resolved>();
/** While a graph is gathered, the modules of a folder share what they find. */
let sharedResolutions: typeof resolutions | undefined;
const tracer = tracerOf('module.import');

const isHooked = (): boolean => interception.hasSyncHooks || interception.asyncHooks !== undefined;

function then<T, R>(value: Later<T>, next: (value: T) => Later<R>): Later<R> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** A specifier means the same to a module each time, even if the file has gone. */
function importedStatically(specifier: string, parentURL: string): Resolved | undefined {
  const parent = units.get(parentURL);
  if (!(parent instanceof Unit)) return undefined;
  const found = parent.dependencies[parent.imports.findIndex((request) => request.specifier === specifier)];
  return found instanceof Unit ? { url: found.url } : undefined;
}

function resolve(
  specifier: string,
  parentURL: string | undefined,
  attributes: Attributes,
  mustBlock: boolean,
): Later<Resolved> {
  if (isHooked()) {
    const context = { conditions: [...settings.importConditions], importAttributes: attributes, parentURL };
    return load('modules/hooks/imported').resolveWithHooks(specifier, context, mustBlock);
  }
  if (parentURL === undefined) return defaultResolve(specifier, { parentURL, conditions: settings.importConditions });
  const shared = isFileUrl(parentURL) && !/[?#]/.test(parentURL) ? sharedResolutions : undefined;
  const key = `${shared ? parentURL.slice(0, parentURL.lastIndexOf('/')) : parentURL} ${specifier}`;
  let resolved = (shared ?? resolutions).get(key);
  if (resolved === undefined) {
    resolved =
      (shared ? undefined : importedStatically(specifier, parentURL)) ??
      defaultResolve(specifier, { parentURL, conditions: settings.importConditions });
    (shared ?? resolutions).set(key, resolved);
  }
  return resolved;
}

/** `import.meta.resolve`, to which a missing file is no fault. */
export function resolveNow(specifier: string, parentURL: string): string {
  try {
    return (resolve(specifier, parentURL, Object.create(null), true) as Resolved).url;
  } catch (error) {
    const { code, url } = Object(error);
    if ((code === 'ERR_MODULE_NOT_FOUND' || code === 'ERR_UNSUPPORTED_DIR_IMPORT') && url) return String(url);
    throw error;
  }
}

function makeUnit(url: string, { format, source }: Loaded, isOwnSource: boolean): Unit {
  if (format === 'builtin') return new (load('modules/esm/builtin').BuiltinUnit)(url);
  if (format === 'addon') return new (load('modules/esm/commonjs').CommonJsUnit)(url, format, '', true);
  if (format === 'commonjs' && (source === null || source === undefined)) {
    return makeUnit(url, defaultLoad(url, { format, importAttributes: undefined }, false), true);
  }
  if (!/^(wasm|json|text|(module|commonjs)(-typescript)?)$/.test(String(format))) {
    throw load('modules/errors').ERR_UNKNOWN_MODULE_FORMAT(format, url);
  }
  if (source === null || source === undefined || (format === 'wasm' && typeof source === 'string')) {
    throw load('modules/errors').ERR_INVALID_RETURN_PROPERTY_VALUE(
      'string, array buffer, or typed array',
      'load',
      'source',
      source,
    );
  }
  if (format === 'wasm') return new (load('modules/esm/wasm').WasmUnit)(url, source);
  let text = textOf(source);
  if (isTypeScript(format ?? undefined)) {
    text = load('modules/typescript').stripFile(text, nameOf(url));
    format = withoutTypes(String(format));
  }
  if (format === 'module') return Unit.parse(url, text);
  if (format === 'text') return new ValueUnit(url, format, text);
  const { CommonJsUnit, jsonUnit } = load('modules/esm/commonjs');
  return format === 'json' ? jsonUnit(url, text) : new CommonJsUnit(url, 'commonjs', text, isOwnSource);
}

export function keepUnit(key: string, make: () => Unit): Unit {
  const known = units.get(key);
  const unit = known instanceof Unit ? known : make();
  units.set(key, unit);
  return unit;
}

export function findUnit(
  specifier: string,
  parentURL: string | undefined,
  given: Attributes,
  mustBlock: boolean,
): Later<Unit> {
  return then(resolve(specifier, parentURL, given, mustBlock), ({ url, format, importAttributes = given }) => {
    const key = Object.hasOwn(importAttributes, 'type') ? `${importAttributes.type} ${url}` : url;
    const known = units.get(key);
    if (known instanceof Unit || (known !== undefined && !mustBlock)) return known;
    if (isFileUrl(url)) interception.onFile?.(pathOf(url));
    const context = { format, importAttributes };
    if (!isHooked()) {
      const loaded = defaultLoad(url, context, false);
      return keepUnit(key, () => makeUnit(url, loaded, true));
    }
    const unit = then(load('modules/hooks/imported').loadWithHooks(url, context, mustBlock), (loaded) =>
      keepUnit(key, () => makeUnit(loaded.responseURL ?? url, loaded, false)),
    );
    units.set(key, unit);
    return unit;
  });
}

/** `require` cannot wait for a module that is further down the stack. */
function refuseCycle(importer: Unit, index: number, dependency: Unit): void {
  const isCommonJs = dependency.format === 'commonjs';
  if (isCommonJs ? !Reflect.get(dependency, 'isExecuting') : dependency.status() !== kEvaluating) return;
  const action = `import ${isCommonJs ? 'CommonJS ' : ''}Module ${importer.imports[index].specifier}`;
  throw load('modules/errors').ERR_REQUIRE_CYCLE_MODULE(action, nameOf(importer.url));
}

/** Finds all that `root` depends on. Returns the steps that must finish before it can go further. */
export function gather(root: Unit, mustBlock: boolean): Promise<unknown>[] {
  sharedResolutions = new Map();
  try {
    return walk(root, mustBlock);
  } finally {
    sharedResolutions = undefined;
  }
}

function walk(root: Unit, mustBlock: boolean): Promise<unknown>[] {
  const waits: Promise<unknown>[] = [];
  const reached = new Set([root]);
  for (const unit of reached) {
    const status = unit.status();
    if (status !== kUnlinked && !(mustBlock && status === kLinked)) continue;
    const { imports, dependencies } = unit;
    for (let i = 0; i < imports.length; i++) {
      const { specifier, attributes, wantsSource } = imports[i];
      let dependency = dependencies[i];
      if (dependency === undefined || (mustBlock && dependency instanceof Promise)) {
        dependency = dependencies[i] = then(findUnit(specifier, unit.url, attributes, mustBlock), (found) => {
          found.importedBy(unit.text);
          dependencies[i] = found;
          return found;
        });
      }
      if (dependency instanceof Promise) {
        dependency.catch(() => {}); // The caller hears of it, unless a later import fails first.
        waits.push(dependency);
      } else if (!wantsSource) {
        if (mustBlock) refuseCycle(unit, i, dependency);
        reached.add(dependency);
      }
    }
  }
  if (waits.length === 0) for (const unit of reached) unit.text = undefined;
  return waits;
}

export function link(root: Unit): void {
  try {
    root.instantiate();
  } catch (error) {
    throw load('modules/esm/hints').explainLinking(error, root);
  }
}

export async function runUnit(root: Unit): Promise<void> {
  for (let waits = gather(root, false); waits.length > 0; waits = gather(root, false)) await Promise.all(waits);
  link(root);
  try {
    await (takePause() ? load('inspector/entry').callPaused(root.evaluate, root, []) : root.evaluate());
  } catch (error) {
    throw load('modules/esm/hints').explainEvaluation(error, root);
  }
}

async function importUnit(
  specifier: string,
  parentURL: string,
  attributes: Attributes,
  wantsSource: boolean,
): Promise<object> {
  await undefined; // Nothing is evaluated while the importer is still running.
  const found = findUnit(specifier, parentURL, attributes, false);
  const unit = found instanceof Unit ? found : await found;
  if (wantsSource) return unit.asSource();
  unit.importedBy(undefined);
  await runUnit(unit);
  return unit.namespace();
}

/** `import()`. The referrer is a URL or a path; any other stands for the working folder. */
export function importFrom(
  referrer: unknown,
  specifier: string,
  attributes: Attributes = Object.create(null),
  wantsSource = false,
): Promise<object> {
  const name = typeof referrer === 'string' ? referrer : '';
  const isUrl = /^[a-z][a-z\d+.-]*:/i.test(name) && !name.startsWith('node:internal');
  const parentURL = isUrl ? name : name[0] === '/' ? urlOf(name) : workingFolderUrl() + (name[0] === '[' ? name : '');
  const tracing = tracer();
  if (tracing === undefined) return importUnit(specifier, parentURL, attributes, wantsSource);
  return tracing.tracePromise(() => importUnit(specifier, parentURL, attributes, wantsSource), {
    parentURL,
    url: specifier,
  });
}
