import { load } from 'eddy:library';
import { isContext as isSandbox, makeContext, measureMemory as measure, OwnMicrotasks } from 'native:context';
import { hasOption } from 'native:engine';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateBoolean, validateObject, validateOneOf, validateString } from '../core/validate.ts';
import { warnExperimental } from '../process/warnings.ts';
import { type Importer, setImporter, validateImporter } from './importers.ts';

export const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');

export type Sandbox = object | typeof DONT_CONTEXTIFY;

export interface ContextOptions {
  name?: string;
  origin?: string;
  codeGeneration?: { strings?: boolean; wasm?: boolean };
  microtaskMode?: 'afterEvaluate';
  importModuleDynamically?: Importer;
}

export function isContext(object: object): boolean {
  if (typeof object !== 'object' || object === null) throw ERR_INVALID_ARG_TYPE('object', 'Object', object);
  return isSandbox(object);
}

export function validateContext(object: object, name = 'contextifiedObject'): void {
  if (!isContext(object)) throw ERR_INVALID_ARG_TYPE(name, 'vm.Context', object);
}

/** `names` are what the caller's options call the three settings. */
export function validateContextOptions({ name, origin, codeGeneration }: ContextOptions, names: string[]): void {
  if (name !== undefined) validateString(name, `options.${names[0]}`);
  if (origin !== undefined) validateString(origin, `options.${names[1]}`);
  if (codeGeneration === undefined) return;
  validateObject(codeGeneration, `options.${names[2]}`);
  for (const key of ['strings', 'wasm'] as const) {
    if (codeGeneration[key] !== undefined) validateBoolean(codeGeneration[key], `options.${names[2]}.${key}`);
  }
}

let contextCount = 0;

export function createContext(sandbox: Sandbox = {}, options: ContextOptions = {}): object {
  if (sandbox !== DONT_CONTEXTIFY && isContext(sandbox)) return sandbox;
  validateObject(options, 'options');
  validateContextOptions(options, ['name', 'origin', 'codeGeneration']);
  const { codeGeneration: { strings = true, wasm = true } = {}, microtaskMode, importModuleDynamically } = options;
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  validateImporter(importModuleDynamically);
  const microtasks = microtaskMode ? new OwnMicrotasks() : undefined;
  const { name = `VM Context ${++contextCount}`, origin = '' } = options;
  const made = makeContext(sandbox === DONT_CONTEXTIFY ? undefined : sandbox, strings, wasm, microtasks, name, origin);
  if (importModuleDynamically !== undefined) setImporter(made, importModuleDynamically, made);
  if (hasOption('--disable-proto')) {
    load('cli/disable-proto').disableProto(
      load('vm/script').runInContext('({}).constructor.prototype', made) as object,
    );
  }
  return made;
}

export function measureMemory(options: { mode?: string; execution?: string } = {}): Promise<unknown> {
  warnExperimental('vm.measureMemory');
  validateObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options;
  validateOneOf(mode, 'options.mode', ['summary', 'detailed']);
  validateOneOf(execution, 'options.execution', ['default', 'eager']);
  return measure(mode === 'detailed', execution === 'eager');
}
