// Tab completion. It looks at values, but calls no function and no getter of the program's.
import { namedKeys, proxyParts } from 'native:introspect';
import type { Expression, Super } from 'acorn';
import { builtinModules } from '../modules/builtins.ts';
import { Module } from '../modules/module.ts';
import fs from '../node/fs.ts';
import vm from '../node/vm.ts';
import { resolve } from '../path/posix.ts';
import type { Completions } from '../readline/editor.ts';
import { runInRepl } from './evaluate.ts';
import type { REPLServer } from './server.ts';
import { parse } from './syntax.ts';

const KEYWORDS = `async await break case catch const continue debugger default delete do else export false finally for
  function if import in instanceof let new null return switch this throw true try typeof var void while with yield`.split(
  /\s+/,
);

const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const IDENTIFIER = new RegExp(`^${NAME}$`, 'u');
const STRING = String.raw`'[^']*'|"[^"]*"|\x60[^\x60$]*\x60`;
/** `a.b["c"].` and the start of a name, at the end of the line. */
const ACCESS = new RegExp(
  String.raw`(?:((?:${NAME}|${STRING}|\[\])(?:\??\.${NAME}|(?:\?\.)?\[[^[\]]+\])*)(\??\.))?(${NAME})?$`,
  'u',
);
const MODULE_ARGUMENT = /\b(?:require|import)\s*\(\s*['"`]([\w@./:-]*)$/;
const PATH_ARGUMENT = /\bfs(?:\.promises)?\.\w+\(\s*['"`]([^'"`]*)$/;
const LOADABLE = /\.(?:[cm]?[jt]s|json|node)$/;
const LONGEST_EXPRESSION = 500;

function listFolder(path: string): { name: string; isDirectory(): boolean }[] {
  try {
    return fs.readdirSync(path, { withFileTypes: true }) as never;
  } catch {
    return [];
  }
}

function moduleNames(typed: string): string[][] {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  const isPath = /^[./]/.test(typed);
  if (/^\.\.?$/.test(typed)) return [['./', '../']];
  const entries = (isPath ? ['.'] : Module._nodeModulePaths(resolve('.'))).flatMap((base) =>
    listFolder(resolve(base, folder)),
  );
  const files = entries.filter((entry) => entry.name[0] !== '.' && (entry.isDirectory() || LOADABLE.test(entry.name)));
  const names = files.map(
    (entry) => folder + entry.name + (entry.isDirectory() && (isPath || entry.name[0] === '@') ? '/' : ''),
  );
  return isPath
    ? [names]
    : [names, [...builtinModules], builtinModules.filter((name) => !name.includes(':')).map((name) => `node:${name}`)];
}

function pathNames(typed: string): string[][] {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  return [listFolder(folder || '.').map(({ name }) => folder + name)];
}

/** The object and its prototypes, as far as they can be read without running a trap. */
function chainOf(value: unknown): object[] {
  const chain: object[] = [];
  let link = value === undefined || value === null ? null : Object(value);
  for (; link !== null && proxyParts(link) === undefined; link = Object.getPrototypeOf(link)) chain.push(link);
  return chain;
}

function peek(server: REPLServer, node: Expression | Super): unknown {
  switch (node.type) {
    case 'Literal':
      return node.value;
    case 'TemplateLiteral':
      return node.quasis[0].value.cooked;
    case 'ArrayExpression':
      return [];
    case 'Identifier':
    case 'ThisExpression':
      return runInRepl(server, new vm.Script(node.type === 'Identifier' ? node.name : 'this'));
    case 'ChainExpression':
      return peek(server, node.expression);
    case 'MemberExpression': {
      const key = node.computed ? peek(server, node.property as Expression) : (node.property as { name: string }).name;
      const owner =
        Object(key) === key
          ? undefined
          : chainOf(peek(server, node.object)).find((link) => Object.hasOwn(link, key as string));
      return owner && Object.getOwnPropertyDescriptor(owner, key as string)?.value;
    }
    default:
      return undefined;
  }
}

function valueOfText(server: REPLServer, expression: string): unknown {
  try {
    const [statement] = parse(expression).body;
    return statement.type === 'ExpressionStatement' ? peek(server, statement.expression) : undefined;
  } catch {
    return undefined;
  }
}

function memberNames(value: unknown): string[][] {
  const isUseful = (key: unknown): key is string =>
    typeof key === 'string' && IDENTIFIER.test(key) && !/^__(?:define|lookup)/.test(key);
  return chainOf(value).map((link) => namedKeys(link, true).filter(isUseful));
}

/** Groups go from the least to the most particular, with an empty string between them. */
function arranged(groups: string[][], typed: string): Completions {
  const seen = new Set<string>();
  const isNew = (name: string): boolean => name.startsWith(typed) && !seen.has(name) && Boolean(seen.add(name));
  const kept = groups.map((group) => group.filter(isNew).sort()).filter(({ length }) => length > 0);
  return [
    kept
      .reverse()
      .flatMap((group) => ['', ...group])
      .slice(1),
    typed,
  ];
}

export function completionsFor(server: REPLServer, whole: string, lexicalNames: Iterable<string>): Completions {
  const line = whole.slice(-LONGEST_EXPRESSION);
  const command = /^\s*\.(\w*)$/.exec(line);
  if (command !== null) return arranged([Object.keys(server.commands)], command[1]);
  const specifier = MODULE_ARGUMENT.exec(line);
  if (specifier !== null) return arranged(moduleNames(specifier[1]), specifier[1]);
  const path = PATH_ARGUMENT.exec(line);
  if (path !== null) return arranged(pathNames(path[1]), path[1]);

  const { 0: typed, 1: owner, 2: dot, index } = ACCESS.exec(line) as RegExpExecArray;
  // What comes before is a call or the like, whose value cannot be known.
  if (line[index - 1] === '.' && !line.endsWith('...', index)) return [[], typed];
  if (owner !== undefined) {
    return arranged(
      memberNames(valueOfText(server, owner)).map((names) => names.map((name) => owner + dot + name)),
      typed,
    );
  }
  if (typed === '' && line.trim() !== '') return [[], typed];
  return arranged(
    [[...lexicalNames], ...memberNames(valueOfText(server, 'this')), typed === '' ? [] : KEYWORDS],
    typed,
  );
}
