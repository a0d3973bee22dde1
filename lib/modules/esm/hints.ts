// Advice for those who mix up the two kinds of module.
import { load } from 'eddy:library';
import { manifestPath, packageType } from 'native:module_resolver';
import { compileCommonJs, readText } from 'native:modules';
import { originOf } from 'native:uncaught';
import { basename, dirname, relative } from '../../path/posix.ts';
import { emitWarning } from '../../process/warnings.ts';
import { ERR_REQUIRE_ESM } from '../errors.ts';
import { isFileUrl, isInPackage, nameOf, pathOf, urlOf } from '../locations.ts';
import { isRelative } from '../lookup.ts';
import { detachedModule, Module } from '../module.ts';
import { Unit } from './unit.ts';

const MISSING_EXPORT = /^The requested module '(.*)' does not provide an export named '(.+)'$/;
const MISSING_VARIABLE = /^(require|module|exports|__filename|__dirname) is not defined$/;

const typelessManifests = new Set<string>();

/** V8 writes the stack when it is first read, and so with the new message. */
const reword = <E extends Error>(error: E, message: string): E => Object.assign(error, { message });

function graphOf(root: Unit): Set<Unit> {
  const units = new Set([root]);
  for (const unit of units) for (const each of unit.dependencies) if (each instanceof Unit) units.add(each);
  return units;
}

export function warnOfModuleSyntax(filename: string): void {
  const remedy = 'Make sure to set "type": "module" in the nearest package.json file or use the .mjs extension.';
  // The process is likely to crash before the next tick.
  load('process/warning-output').printWarning(
    Object.assign(new Error(`Failed to load the ES module: ${filename}. ${remedy}`), { name: 'Warning' }),
  );
}

export function warnOfMissingType(filename: string): void {
  const manifest = isInPackage(filename) ? undefined : manifestPath(filename);
  if (manifest === undefined || typelessManifests.has(manifest)) return;
  typelessManifests.add(manifest);
  emitWarning(
    `Module type of ${urlOf(filename)} is not specified and it doesn't parse as CommonJS.\n` +
      'Reparsing as ES module because module syntax was detected. This incurs a performance overhead.\n' +
      `To eliminate this warning, add "type": "module" to ${manifest}.`,
    { code: 'MODULE_TYPELESS_PACKAGE_JSON' },
  );
}

export function cannotRequire(filename: string, parent: string | undefined, source: string): Error {
  const name = parent && basename(filename) === basename(parent) ? filename : basename(filename);
  const available = 'dynamic import() which is available in all CommonJS modules';
  if (filename.endsWith('.mjs'))
    return ERR_REQUIRE_ESM(filename, parent, `Instead change the require of ${filename} to a ${available}.`);
  if (hasModuleSyntax(source, filename)) {
    return ERR_REQUIRE_ESM(filename, parent, `Instead change the require of ${name} in ${parent} to a ${available}.`);
  }
  const advice =
    `Instead either rename ${name} to end in .cjs, change the requiring code to use ${available}, or change ` +
    `"type": "module" to "type": "commonjs" in ${manifestPath(filename)} to treat all .js files as CommonJS ` +
    '(using .mjs for all ES modules instead).\n';
  return ERR_REQUIRE_ESM(filename, parent, advice);
}

function hasModuleSyntax(source: string, filename: string): boolean {
  try {
    return !compileCommonJs(source, filename);
  } catch (error) {
    return load('modules/detect').isModuleAfterAll(error, source);
  }
}

/** How to import what `require` would have found. */
function importableAs(specifier: string, importer: string): string | undefined {
  const found = Module._resolveFilename(isFileUrl(specifier) ? pathOf(specifier) : specifier, detachedModule(importer));
  const escaped = (path: string): string => urlOf(`/${path}`).slice('file:///'.length);
  if (isRelative(specifier)) {
    const [, up, rest] = /^((?:\.\.\/)*)(.*)/s.exec(relative(dirname(importer), found)) ?? [];
    return (up || './') + escaped(rest);
  }
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0];
  const start = found.lastIndexOf(`/node_modules/${name}/`);
  return start < 0 ? urlOf(found) : escaped(found.slice(start + '/node_modules/'.length));
}

export function explainResolution(error: Error & { code?: string }, specifier: string, base: string): Error {
  if (error.code !== 'ERR_MODULE_NOT_FOUND' && error.code !== 'ERR_UNSUPPORTED_DIR_IMPORT') return error;
  try {
    const better = importableAs(specifier, pathOf(base));
    return better === specifier
      ? error
      : reword(error, `${error.message}\nDid you mean to import ${JSON.stringify(better)}?`);
  } catch {
    return error;
  }
}

export function explainLinking(error: unknown, root: Unit): unknown {
  if (!(error instanceof SyntaxError)) return error;
  const place = originOf(error);
  const [, specifier, name] = MISSING_EXPORT.exec(error.message) ?? [];
  const importer = [...graphOf(root)].find(({ url }) => url === place.file);
  const target = importer?.dependency(importer.imports.findIndex((request) => request.specifier === specifier));
  if (target?.format === 'commonjs') {
    const bindings = /\{.*\}/.exec(place.text ?? '')?.[0].replace(/\s+as\s+/g, ': ');
    reword(
      error,
      `Named export '${name}' not found. The requested module '${specifier}' is a CommonJS module, which may not ` +
        'support all module.exports as named exports.\nCommonJS modules can always be imported via the default ' +
        `export, for example using:\n\nimport pkg from '${specifier}';\n${bindings ? `const ${bindings} = pkg;\n` : ''}`,
    );
  }
  load('process/source-place').showPlace(error, place);
  return error;
}

export function explainEvaluation(error: unknown, root: Unit): unknown {
  const variable = error instanceof ReferenceError && MISSING_VARIABLE.exec(error.message)?.[1];
  if (!variable) return error;
  const path = nameOf(root.url);
  const isByType = isFileUrl(root.url) && path.endsWith('.js') && packageType(path) === 'module';
  if (root.hasTopLevelAwait() && !isByType && !path.endsWith('.mjs')) {
    const message =
      `Cannot determine intended module format because both '${variable}' and top-level await are present. ` +
      'If the code is intended to be CommonJS, wrap await in an async function. If the code is intended to be ' +
      `an ES module, replace ${variable === 'require' ? 'require() with import' : `${variable} with its ES module form`}.`;
    return Object.assign(reword(error, message), { code: 'ERR_AMBIGUOUS_MODULE_SYNTAX' });
  }
  const cause = isByType
    ? "\nThis file is being treated as an ES module because it has a '.js' file extension and " +
      `'${manifestPath(path)}' contains "type": "module". To treat it as a CommonJS script, rename it to use the ` +
      "'.cjs' file extension."
    : '';
  return reword(
    error,
    `${error.message} in ES module scope${variable === 'require' ? ', you can use import instead' : ''}${cause}`,
  );
}

export function describeAwaits(root: Unit): string {
  const files = [...graphOf(root)].filter((unit) => unit.hasTopLevelAwait() && unit.url.match(/^file:.*js$/));
  const places = files.flatMap(({ url }) => {
    const source = readText(pathOf(url));
    return load('vendor/amaro')
      .findTopLevelAwaits(source)
      .map(({ line, column }) => ({
        file: url,
        line,
        startColumn: column,
        endColumn: column,
        text: source.split('\n')[line - 1],
        trace: [],
      }));
  });
  return places.map((place) => `\n\n${load('process/source-place').describePlace(place)}`).join('');
}
