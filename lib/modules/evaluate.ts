// Code that has no file: -e, -p, standard input and a worker's. And --check.
import { load } from 'eddy:library';
import { optionValue } from 'native:engine';
import { ModuleRecord } from 'native:module_record';
import { absolute } from 'native:module_resolver';
import { readText } from 'native:modules';
import { ScriptRecord } from 'native:script';
import { defineLazy } from '../core/properties.ts';
import { process } from '../process/process.ts';
import { builtinModules, loadBuiltin } from './builtins.ts';
import { compileBody } from './commonjs.ts';
import { isTypeScript, scriptFormat, withoutBom, withoutTypes } from './format.ts';
import { urlOf } from './locations.ts';
import { detachedModule, Module } from './module.ts';
import { makeRequire } from './require.ts';
import { settings, takePause } from './settings.ts';

/** Returns what runs the script in the main context. */
export function compileScript(source: string, filename: string): () => unknown {
  const script = new ScriptRecord();
  script.compile(source, { filename, lineOffset: 0, columnOffset: 0 });
  if (settings.sourceMaps.enabled) load('source-map/registry').noteSource(filename, source, script.sourceMapUrl());
  const args = [undefined, { breakOnSigint: false }, false] as const;
  return () => (takePause() ? load('inspector/entry').callPaused(script.run, script, [...args]) : script.run(...args));
}

/** Lets one-liners and the REPL say `fs` or `os` without requiring them. */
export function exposeBuiltins(target: object): void {
  const names = builtinModules.filter((name) => /^[a-z]\w*$/.test(name) && !Object.hasOwn(target, name));
  defineLazy(target, Object.fromEntries(names.map((name) => [name, () => loadBuiltin(name)])), false);
}

/** Gives `target` the variables of a CommonJS module in the working folder. */
export function exposeModule(target: object, name: string): Module {
  const module = detachedModule(absolute(name), name);
  const variables = { module, exports: module.exports, require: makeRequire(module), __filename: name, __dirname: '.' };
  Object.assign(target, variables);
  return module;
}

/** Returns nothing if `source` is an ES module, and may be one. */
function compileOrDetect<T>(source: string, format: string | undefined, compile: () => T): T | undefined {
  if (format === 'module') return undefined;
  try {
    return compile();
  } catch (error) {
    if (format === undefined && settings.detectsModules && load('modules/detect').isModuleAfterAll(error, source)) {
      return undefined;
    }
    throw load('process/source-place').withPlace(error);
  }
}

/** To such code `crypto` is the module, while the global of that name stays Web Crypto for everything else. */
function runWithCryptoModule(source: string, name: string): unknown {
  const code = JSON.stringify(`${source}\n//# sourceURL=${name}`);
  return compileScript(`((crypto) => eval(${code}))(require('node:crypto'))`, name)();
}

function compileAs(source: string, name: string, format: string | undefined, prints: boolean): () => unknown {
  const run = compileOrDetect(source, format, () => compileScript(source, name));
  if (run === undefined && prints) throw load('modules/errors').ERR_EVAL_ESM_CANNOT_PRINT();
  if (run === undefined) return load('modules/esm/entry').compileMainCode(source);
  return () => {
    exposeModule(globalThis, name);
    const value = /\bcrypto\b/.test(source) ? runWithCryptoModule(source, name) : run();
    // Printed last, so that a promise shows how it settled.
    if (prints) process.on('exit', () => load('node/console').default.log(value));
  };
}

/** Code of no stated type may be TypeScript, which shows only as it fails to be JavaScript. */
function compileInput(code: string, name: string, prints: boolean): () => unknown {
  const format = optionValue('--input-type');
  if (isTypeScript(format)) {
    return compileAs(load('modules/typescript').stripFile(code, name), name, withoutTypes(format), prints);
  }
  try {
    return compileAs(code, name, format, prints);
  } catch (error) {
    if (!(error instanceof SyntaxError) || !settings.stripsTypes || format !== undefined) throw error;
    return compileAs(load('modules/typescript').stripAfterFailure(code, name, error), name, format, prints);
  }
}

export function evaluate(code: string, name: string, prints: boolean): unknown {
  exposeBuiltins(globalThis);
  return compileInput(withoutBom(code), name, prints)();
}

export function readStandardInput(use: (text: string) => void): void {
  const chunks: string[] = [];
  process.stdin.setEncoding('utf8');
  process.stdin.on('data', (chunk: string) => chunks.push(chunk)).on('end', () => use(chunks.join('')));
}

export function checkCode(code: string, name: string, given = optionValue('--input-type')): void {
  const source = isTypeScript(given) ? load('modules/typescript').stripFile(code, name) : withoutBom(code);
  const format = isTypeScript(given) ? withoutTypes(given) : given;
  if (compileOrDetect(source, format, () => compileBody(source, name)) !== undefined) return;
  new ModuleRecord().compile(source, name.startsWith('/') ? urlOf(name) : name);
}

export function checkFile(path: string): void {
  const filename = Module._resolveFilename(path, null, true);
  checkCode(readText(filename), filename, scriptFormat(filename));
}
