// Compiles lib/ into the pack that the forge embeds, and declares the type of `load`.
//
// Each file becomes the body of a function: its imports turn into constants, which V8 folds, and its
// exports into the returned object. So imports cannot form a cycle, and an export cannot be a `let`.
// Names and line numbers stay as they are in the source.
import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'acorn';
import { transformSync } from 'amaro';

const root = path.resolve(import.meta.dirname, '..');
const output = path.resolve(process.argv[2]);
const sourceOf = (id) => `${root}/lib/${id}.ts`;
const compiledOf = (id) => `${output}/lib/${id}.js`;
// Packages that are embedded whole, each as `vendor/<name>`.
const PACKAGES = {
  acorn: 'acorn/dist/acorn.js',
  amaro: 'amaro/dist/internal.js',
  'cjs-module-lexer': 'cjs-module-lexer/lexer.js',
};
const modifiedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function fail(message) {
  console.error(message);
  process.exit(1);
}

function declaredNames(declaration, id) {
  if (declaration.id) return [declaration.id.name];
  if (declaration.kind !== 'const') fail(`lib/${id}.ts: only constants can be exported`);
  return declaration.declarations.flatMap(({ id }) => id.name ?? id.properties.map(({ value }) => value.name));
}

const lineBreaks = (text) => text.replace(/[^\n]/g, '');

function* assignedFunctions(node) {
  const isAssigned = node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression';
  if (isAssigned && node.right.type.endsWith('FunctionExpression')) yield node.right;
  for (const child of Object.values(node).flat()) if (child?.type) yield* assignedFunctions(child);
}

// V8 takes `a.b = () => {}` for a method that will last, and makes it in the old generation. Made for each stream
// or request, it would keep all that it refers to alive until a full collection. `(0, () => {})` is spared that.
function keepClosuresYoung(source) {
  const functions = [...assignedFunctions(parse(source, { ecmaVersion: 'latest', sourceType: 'module' }))];
  const marks = functions.flatMap(({ start, end }) => [
    [start, '(0,'],
    [end, ')'],
  ]);
  for (const [at, text] of marks.sort((a, b) => b[0] - a[0])) source = source.slice(0, at) + text + source.slice(at);
  return source;
}

// The snapshot holds its files' text, so types, comments and indentation go.
function compact(id) {
  let source;
  try {
    source = transformSync(readFileSync(sourceOf(id), 'utf8'), { mode: 'strip-only' }).code;
  } catch (error) {
    fail(`lib/${id}.ts:${error.startLine}: ${error.message}`);
  }
  let code = '';
  let copied = 0;
  const onToken = ({ start, end }) => {
    const gap = source.slice(copied, start);
    code += (lineBreaks(gap) || (gap && ' ')) + source.slice(start, end);
    copied = end;
  };
  parse(source, { ecmaVersion: 'latest', sourceType: 'module', onToken });
  return code;
}

function toFunctionBody(id, source) {
  const imports = [];
  const exports = [];
  let body = '';
  let copied = 0;
  const replace = (start, end, text) => {
    body += source.slice(copied, start) + text + (text ? '' : lineBreaks(source.slice(start, end)));
    copied = end;
  };
  const loadCall = ({ value }) => {
    const target = value.startsWith('.') ? path.join(path.dirname(id), value).replace(/\.ts$/, '') : value;
    return `__load(${JSON.stringify(target)})`;
  };
  for (const node of parse(source, { ecmaVersion: 'latest', sourceType: 'module' }).body) {
    if (node.type === 'ImportDeclaration') {
      const call = loadCall(node.source);
      const whole = node.specifiers.find(({ type }) => type === 'ImportNamespaceSpecifier');
      const names = node.specifiers.map(({ imported, local }) => `${imported?.name ?? 'default'}: ${local.name}`);
      imports.push(`const ${whole ? whole.local.name : `{ ${names.join(', ')} }`} = ${call};`);
      replace(node.start, node.end, '');
    } else if (node.type === 'ExportDefaultDeclaration') {
      const name = node.declaration.id?.name;
      exports.push(`default: ${name ?? '__default'}`);
      const declaration = source.slice(node.declaration.start, node.declaration.end);
      replace(node.start, node.end, `${name ? '' : 'const __default = '}${declaration};`);
    } else if (node.type === 'ExportAllDeclaration') {
      exports.push(`...${loadCall(node.source)}`);
      replace(node.start, node.end, '');
    } else if (node.type === 'ExportNamedDeclaration' && node.declaration) {
      exports.push(...declaredNames(node.declaration, id));
      replace(node.start, node.declaration.start, '');
    } else if (node.type === 'ExportNamedDeclaration') {
      const from = node.source ? `${loadCall(node.source)}.` : '';
      exports.push(...node.specifiers.map(({ exported, local }) => `${exported.name}: ${from}${local.name}`));
      replace(node.start, node.end, '');
    }
  }
  return toAscii(`'use strict';${imports.join('')}${body}${source.slice(copied)};return { ${exports.join(', ')} };\n`);
}

// The engine reads the pack in place, as one-byte strings.
function toAscii(code) {
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function packageBody(file) {
  const scope = `const module = { exports: {} }, { exports } = module;
    const require = (name) => __load('node/' + name.replace('node:', '')).default;`;
  return toAscii(`${scope} {${readFileSync(`${root}/node_modules/${file}`, 'utf8')}\n} return module.exports;`);
}

function compileChanged(ids) {
  const toolTime = modifiedAt(import.meta.filename);
  const changed = ids.filter((id) => Math.max(modifiedAt(sourceOf(id)), toolTime) >= modifiedAt(compiledOf(id)));
  for (const id of changed) {
    mkdirSync(path.dirname(compiledOf(id)), { recursive: true });
    writeFileSync(compiledOf(id), toFunctionBody(id, keepClosuresYoung(compact(id))));
  }
}

function refuseCycles(bodies) {
  const checked = new Set();
  const visit = (id, chain) => {
    if (chain.includes(id)) {
      fail(`Import cycle: ${[...chain.slice(chain.indexOf(id)), id].join(' -> ')}. Use load() for one step.`);
    }
    if (checked.has(id) || !bodies.has(id)) return;
    for (const [, target] of bodies.get(id).matchAll(/__load\("([^"]+)"\)/g)) visit(target, [...chain, id]);
    checked.add(id);
  };
  for (const id of bodies.keys()) visit(id, []);
}

/** The script and the style of the doctor's report, each with its libraries, as text. */
function doctorPageBody() {
  const sources = ['lib/doctor/page/page.js', 'lib/doctor/page/page.css', 'package-lock.json'].map(
    (file) => `${root}/${file}`,
  );
  if (Math.max(...sources.map(modifiedAt)) >= modifiedAt(`${output}/page/page.js`)) {
    execFileSync('esbuild', [sources[0], '--bundle', '--minify', `--outdir=${output}/page`, '--log-level=warning'], {
      stdio: 'inherit',
    });
  }
  const [script, style] = ['js', 'css'].map((kind) => readFileSync(`${output}/page/page.${kind}`, 'utf8'));
  return toAscii(`return ${JSON.stringify({ script, style })};`);
}

function declareLibrary(ids) {
  const rows = ids.map((id) => `    '${id}': typeof import('${path.relative(`${output}/types`, sourceOf(id))}');`);
  for (const [name, file] of Object.entries(PACKAGES)) {
    rows.push(`    'vendor/${name}': typeof import('${path.relative(`${output}/types`, root)}/node_modules/${file}');`);
  }
  rows.push(`    'asset/doctor-page': { script: string; style: string };`);
  const text = `declare module 'eddy:library' {
  interface Library {
${rows.join('\n')}
  }
  /** Loads a file of lib/ now, rather than when the importer loads. */
  export function load<Id extends keyof Library>(id: Id): Library[Id];
  export function setCompiler(compile: typeof import('native:library').compile): void;
  export const libraryIds: readonly string[];
}\n`;
  mkdirSync(`${output}/types`, { recursive: true });
  writeFileSync(`${output}/types/library.d.ts`, text);
}

const ids = globSync('**/*.ts', { cwd: `${root}/lib` })
  .filter((file) => !file.endsWith('.d.ts'))
  .map((file) => file.slice(0, -'.ts'.length))
  .sort();
compileChanged(ids);
const bodies = new Map(ids.map((id) => [id, readFileSync(compiledOf(id), 'latin1')]));
refuseCycles(bodies);
declareLibrary(ids);
for (const [name, file] of Object.entries(PACKAGES)) bodies.set(`vendor/${name}`, packageBody(file));
bodies.set('asset/doctor-page', doctorPageBody());
writeFileSync(`${output}/library.pack`, [...bodies].map(([id, body]) => `${id}\0${body}\0`).join(''), 'latin1');
