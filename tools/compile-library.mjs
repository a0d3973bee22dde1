// Compiles lib/ into the pack that the forge embeds, and declares the type of `load`.
//
// Each file becomes the body of a function: its imports turn into constants, which V8 folds, and its
// exports into the returned object. So imports cannot form a cycle, and an export cannot be a `let`.
import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'acorn';

const root = path.resolve(import.meta.dirname, '..');
const output = path.resolve(process.argv[2]);
const sourceOf = (id) => `${root}/lib/${id}.ts`;
const compiledOf = (id) => `${output}/lib/${id}.js`;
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

function toFunctionBody(id, source) {
  const imports = [];
  const exports = [];
  let body = '';
  let copied = 0;
  const replace = (start, end, text) => {
    body += source.slice(copied, start) + text;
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
      replace(node.start, node.end, '');
      body += `${name ? '' : 'const __default = '}${source.slice(node.declaration.start, node.declaration.end)};`;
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
  const code = `'use strict';${imports.join('')}${body}${source.slice(copied)}return { ${exports.join(', ')} };\n`;
  // The engine reads the pack in place, as one-byte strings.
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function compileChanged(ids) {
  const toolTime = modifiedAt(import.meta.filename);
  const changed = ids.filter((id) => Math.max(modifiedAt(sourceOf(id)), toolTime) >= modifiedAt(compiledOf(id)));
  if (changed.length === 0) return;
  const flags = [`--outbase=${root}/lib`, `--outdir=${output}/stripped`, '--log-level=warning'];
  execFileSync('esbuild', [...changed.map(sourceOf), ...flags], { stdio: 'inherit' });
  for (const id of changed) {
    mkdirSync(path.dirname(compiledOf(id)), { recursive: true });
    writeFileSync(compiledOf(id), toFunctionBody(id, readFileSync(`${output}/stripped/${id}.js`, 'utf8')));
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

function declareLibrary(ids) {
  const rows = ids.map((id) => `    '${id}': typeof import('${path.relative(`${output}/types`, sourceOf(id))}');`);
  const text = `declare module 'eddy:library' {
  interface Library {
${rows.join('\n')}
  }
  /** Loads a file of lib/ now, rather than when the importer loads. */
  export function load<Id extends keyof Library>(id: Id): Library[Id];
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
writeFileSync(`${output}/library.pack`, [...bodies].map(([id, body]) => `${id}\0${body}\0`).join(''), 'latin1');
