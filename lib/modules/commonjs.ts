// What `require` does with a file once it has found it.
import { load } from 'eddy:library';
import { compileCommonJs, readText, sourceMapUrlOf } from 'native:modules';
import { dirname } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { patchedFs } from './builtins.ts';
import { isTypeScript, scriptFormat, withoutBom, withoutTypes } from './format.ts';
import { interception } from './interception.ts';
import { Module, stateOf } from './module.ts';
import { makeRequire } from './require.ts';
import { settings, takePause } from './settings.ts';

type Body = ReturnType<typeof compileCommonJs>;

const WRAPPER = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];

export const wrapping = {
  wrapper: [...WRAPPER],
  wrap: (source: string): string => Module.wrapper[0] + source + Module.wrapper[1],
};

/** What `import` compiled to learn a file's format, kept for when the file runs. */
export const precompiled = new Map<string, { source: string; body: Body }>();

export function readSource(filename: string): string {
  return patchedFs()?.readFileSync(filename, 'utf8') ?? readText(filename);
}

function sourceOf(module: Module, filename: string, format: string | undefined): { source: string; format?: string } {
  const state = stateOf(module);
  const { source } = state;
  state.source = undefined;
  format = state.format ?? format;
  if (source !== undefined) return { source, format };
  if (interception.hasSyncHooks) return load('modules/hooks/required').readWithHooks(filename, state.url, format);
  return { source: readSource(filename), format };
}

export function parseJson(source: string, filename: string): unknown {
  try {
    return JSON.parse(withoutBom(source));
  } catch (error) {
    (error as Error).message = `${filename}: ${(error as Error).message}`;
    throw error;
  }
}

export function compileBody(source: string, filename: string): Body {
  const { wrap, wrapper } = Module;
  if (wrap !== wrapping.wrap || wrapper[0] !== WRAPPER[0] || wrapper[1] !== WRAPPER[1]) {
    return load('modules/evaluate').compileScript(wrap(source.replace(/^#!/, '//')), filename)() as Body;
  }
  const ready = precompiled.get(filename);
  if (ready === undefined) return compileCommonJs(source, filename);
  precompiled.delete(filename);
  return ready.source === source ? ready.body : compileCommonJs(source, filename);
}

/** Returns nothing if the source is an ES module, and may be one. */
function compileOrDetect(source: string, filename: string, format: string | undefined): Body | undefined {
  try {
    return compileBody(source, filename);
  } catch (error) {
    const { isModuleAfterAll, showsModuleSyntax } = load('modules/detect');
    if (format === undefined && settings.detectsModules && isModuleAfterAll(error, source)) return undefined;
    if (showsModuleSyntax(error)) load('modules/esm/hints').warnOfModuleSyntax(filename);
    throw load('process/source-place').withPlace(error);
  }
}

export function _compile(this: Module, text: string, filename: string, given?: string): unknown {
  if (!settings.requiresModules && given?.startsWith('module') && this !== process.mainModule) {
    throw load('modules/esm/hints').cannotRequire(filename, stateOf(this).parent?.filename ?? undefined, text);
  }
  const source = isTypeScript(given) ? load('modules/typescript').stripFile(text, filename) : withoutBom(text);
  const format = isTypeScript(given) ? withoutTypes(given) : given;
  const body = format === 'module' ? undefined : compileOrDetect(source, filename, format);
  if (body === undefined)
    return load('modules/esm/required').requireModule(this, source, filename, format === undefined);
  if (settings.sourceMaps.enabled) load('source-map/registry').noteSource(filename, source, sourceMapUrlOf(body), this);
  if (settings.pausesAtEntry && this.id === '.' && takePause()) {
    const args = [this.exports, makeRequire(this), this, filename, dirname(filename)];
    return load('inspector/entry').callPaused(body, this.exports, args);
  }
  return body.call(this.exports, this.exports, makeRequire(this), this, filename, dirname(filename));
}

function loadAs(module: Module, filename: string, expected: string | undefined): void {
  const { source, format } = sourceOf(module, filename, expected);
  if (format === 'json') module.exports = parseJson(source, filename);
  else module._compile(source, filename, format);
}

export const extensions: typeof Module._extensions = Object.assign(Object.create(null), {
  '.js': (module: Module, filename: string) => loadAs(module, filename, scriptFormat(filename)),
  '.json': (module: Module, filename: string) => loadAs(module, filename, 'json'),
  '.node': (module: Module, filename: string) => process.dlopen(module as { exports: object }, filename),
});
