import { load } from 'eddy:library';
import { isContext } from 'native:context';
import { compileFunction as compileNatively, hooks, ScriptRecord } from 'native:script';
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import {
  type AnyFunction,
  validateArray,
  validateBoolean,
  validateBuffer,
  validateInt32,
  validateObject,
  validateString,
  validateStringArray,
  validateUint32,
} from '../core/validate.ts';
import {
  type ContextOptions,
  createContext,
  type Sandbox,
  validateContext,
  validateContextOptions,
} from './context.ts';
import { type Importer, setImporter, symbolFor } from './importers.ts';

export interface SourceOptions {
  filename?: string;
  lineOffset?: number;
  columnOffset?: number;
  cachedData?: ArrayBufferView;
  produceCachedData?: boolean;
  importModuleDynamically?: Importer;
}

export interface RunOptions {
  timeout?: number;
  displayErrors?: boolean;
  breakOnSigint?: boolean;
}

interface NewContextOptions extends RunOptions {
  contextName?: string;
  contextOrigin?: string;
  contextCodeGeneration?: ContextOptions['codeGeneration'];
  microtaskMode?: 'afterEvaluate';
}

type Options = string | (SourceOptions & NewContextOptions);

export function readOrigin(options: SourceOptions, defaultName: string) {
  const { filename = defaultName, lineOffset = 0, columnOffset = 0, cachedData, produceCachedData = false } = options;
  validateString(filename, 'options.filename');
  validateInt32(lineOffset, 'options.lineOffset');
  validateInt32(columnOffset, 'options.columnOffset');
  if (cachedData !== undefined) validateBuffer(cachedData, 'options.cachedData');
  validateBoolean(produceCachedData, 'options.produceCachedData');
  return { filename, lineOffset, columnOffset, cachedData, importer: symbolFor(options.importModuleDynamically) };
}

export function readLimits(options: RunOptions): { timeout: number | undefined; breakOnSigint: boolean } {
  validateObject(options, 'options');
  const { timeout, breakOnSigint = false } = options;
  if (timeout !== undefined) validateUint32(timeout, 'options.timeout', 1);
  validateBoolean(breakOnSigint, 'options.breakOnSigint');
  return { timeout, breakOnSigint };
}

hooks.showPlace = (error, place) => load('process/source-place').showPlace(error as Error, place);

function showingPlace<T>(compile: () => T): T {
  try {
    return compile();
  } catch (error) {
    throw load('process/source-place').withPlace(error);
  }
}

function describeCache(target: object, wasRejected: boolean | undefined, produced: ArrayBuffer | undefined): void {
  if (wasRejected !== undefined) Object.assign(target, { cachedDataRejected: wasRejected });
  else if (produced?.byteLength) Object.assign(target, { cachedData: Buffer.from(produced), cachedDataProduced: true });
  else if (produced) Object.assign(target, { cachedDataProduced: false });
}

function newContext(sandbox: Sandbox | undefined, options: NewContextOptions | undefined): object {
  const {
    contextName: name,
    contextOrigin: origin,
    contextCodeGeneration: codeGeneration,
    microtaskMode,
  } = options ?? {};
  validateContextOptions({ name, origin, codeGeneration }, ['contextName', 'contextOrigin', 'contextCodeGeneration']);
  return createContext(sandbox, { name, origin, codeGeneration, microtaskMode });
}

/** Set for one construction, so that a syntax error belongs to the context that is to run the code. */
let parsingContext: object | undefined;

export class Script {
  readonly #record = new ScriptRecord();
  declare sourceMapURL: string | undefined;

  constructor(code: string, given: Options = {}) {
    const sandbox = parsingContext;
    parsingContext = undefined;
    const options = typeof given === 'string' ? { filename: given } : given;
    validateObject(options, 'options');
    const origin = readOrigin(options, 'evalmachine.<anonymous>');
    const source = `${code}`;
    const wasRejected = showingPlace(() => this.#record.compile(source, origin, sandbox));
    describeCache(this, wasRejected, options.produceCachedData ? this.#record.cachedData() : undefined);
    this.sourceMapURL = this.#record.sourceMapUrl();
    setImporter(origin.importer, options.importModuleDynamically, this);
  }

  createCachedData(): Buffer {
    return Buffer.from(this.#record.cachedData());
  }

  runInThisContext(options?: RunOptions): unknown {
    return this.#run(undefined, options);
  }

  runInContext(sandbox: object, options?: RunOptions): unknown {
    validateContext(sandbox);
    return this.#run(sandbox, options);
  }

  runInNewContext(sandbox?: Sandbox, options?: NewContextOptions): unknown {
    return this.runInContext(newContext(sandbox, options), options);
  }

  #run(sandbox: object | undefined, options: RunOptions = {}): unknown {
    const limits = readLimits(options);
    const { displayErrors = true } = options;
    validateBoolean(displayErrors, 'options.displayErrors');
    return this.#record.run(sandbox, limits, displayErrors);
  }
}

const toObject = (options: Options | undefined) => (typeof options === 'string' ? { filename: options } : options);

export function createScript(code: string, options?: Options): Script {
  return new Script(code, options);
}

export function runInContext(code: string, sandbox: object, options?: Options): unknown {
  validateContext(sandbox);
  const settings = { ...toObject(options) };
  parsingContext = sandbox;
  return new Script(code, settings).runInContext(sandbox, settings);
}

export function runInNewContext(code: string, sandbox?: Sandbox, options?: Options): unknown {
  return runInContext(code, newContext(sandbox, toObject(options)), options);
}

export function runInThisContext(code: string, options?: Options): unknown {
  return new Script(code, options).runInThisContext(toObject(options));
}

export function compileFunction(
  code: string,
  parameters: string[] = [],
  options: SourceOptions & { parsingContext?: object; contextExtensions?: object[] } = {},
): AnyFunction {
  validateString(code, 'code');
  validateStringArray(parameters, 'params');
  validateObject(options, 'options');
  const origin = readOrigin(options, '');
  const { parsingContext: sandbox, contextExtensions = [], produceCachedData = false } = options;
  if (sandbox !== undefined && (typeof sandbox !== 'object' || sandbox === null || !isContext(sandbox))) {
    throw ERR_INVALID_ARG_TYPE('options.parsingContext', 'Context', sandbox);
  }
  validateArray(contextExtensions, 'options.contextExtensions');
  for (const [i, scope] of contextExtensions.entries()) validateObject(scope, `options.contextExtensions[${i}]`);
  const { body, wasRejected, cachedData } = showingPlace(() =>
    compileNatively(code, origin, parameters, contextExtensions, sandbox, produceCachedData),
  );
  describeCache(body, wasRejected, cachedData);
  setImporter(origin.importer, options.importModuleDynamically, body);
  return body;
}
