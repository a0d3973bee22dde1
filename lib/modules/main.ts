import { libraryIds, load } from 'eddy:library';
import { optionValue, optionValues } from 'native:engine';
import { compileCommonJs, readText } from 'native:modules';
import { writeStandard } from 'native:process';
import { absolute, findInOwnPackage, findRequired } from 'native:resolver';
import { process } from '../process/process.ts';

interface Module {
  filename: string;
  exports: unknown;
}

const CONDITIONS = ['node', 'require'];
const cache: Record<string, Module> = Object.create(null);
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/'));
let main: Module | undefined;

function resolve(specifier: string, importer: string): string {
  const folders = [folderOf(importer) || '/'];
  if (!/^[./]/.test(specifier)) {
    folders.length = 0;
    for (let at = importer; at !== ''; at = folderOf(at)) folders.push(`${folderOf(at)}/node_modules`);
  }
  const found =
    findInOwnPackage(specifier, importer, false, CONDITIONS) ??
    findRequired(specifier, folders, ['.js', '.json'], false, CONDITIONS);
  if (found === undefined)
    throw Object.assign(new Error(`Cannot find module '${specifier}'`), { code: 'MODULE_NOT_FOUND' });
  return found;
}

function makeRequire(importer: string): (specifier: string) => unknown {
  const require = (specifier: string): unknown => {
    const id = `node/${specifier.replace(/^node:/, '')}`;
    if (specifier.startsWith('node:') || libraryIds.includes(id)) return load(id as 'node/timers').default;
    return loadFile(resolve(specifier, importer));
  };
  return Object.assign(require, { cache, main, resolve: (specifier: string) => resolve(specifier, importer) });
}

function loadFile(filename: string): unknown {
  if (filename in cache) return cache[filename].exports;
  const module: Module = { filename, exports: {} };
  cache[filename] = module;
  if (filename === process.argv[1]) main = module;
  const text = readText(filename);
  if (filename.endsWith('.json')) module.exports = JSON.parse(text);
  else
    compileCommonJs(text, filename).call(
      module.exports,
      module.exports,
      makeRequire(filename),
      module,
      filename,
      folderOf(filename),
    );
  return module.exports;
}

export function runMain(): void {
  const require = makeRequire(absolute('[eval]'));
  for (const specifier of optionValues('--require')) require(specifier);
  const printed = optionValue('--print');
  const code = printed ?? optionValue('--eval');
  if (code === undefined) {
    process.argv[1] = resolve(absolute(process.argv[1]), '/');
    loadFile(process.argv[1]);
    return;
  }
  Object.assign(globalThis, { require });
  const value = compileCommonJs('return (0, eval)(exports)', '[eval]')(code);
  if (printed !== undefined)
    writeStandard(1, `${typeof value === 'string' ? value : load('util/inspect').inspect(value)}\n`);
}
