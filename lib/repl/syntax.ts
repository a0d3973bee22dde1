// What the REPL needs to know about code before it runs it.
import { load } from 'eddy:library';
import type { Pattern, Program, Statement } from 'acorn';

type ParseFailure = SyntaxError & { pos: number };

export function parse(code: string): Program {
  return load('vendor/acorn').parse(code, {
    ecmaVersion: 'latest',
    allowAwaitOutsideFunction: true,
    allowHashBang: true,
  });
}

function failureOf(code: string): ParseFailure | undefined {
  try {
    parse(code);
    return undefined;
  } catch (error) {
    return error as ParseFailure;
  }
}

export const isValidSyntax = (code: string): boolean =>
  failureOf(code) === undefined || failureOf(`_=${code}`) === undefined;

/** At a prompt, `{ a: 1 }` is meant as an object rather than a block. */
export function withObjectInParentheses(code: string): string {
  const wrapped = `(${code.trimEnd()}\n)`;
  return /^\s*\{/.test(code) && !/;\s*$/.test(code) && failureOf(wrapped) === undefined ? wrapped : code;
}

/** Whether more lines could make the code whole. */
export function isUnfinished(code: string): boolean {
  if (/^\s*\{/.test(code) && isUnfinished(`(${code}`))
    return failureOf(code) !== undefined && failureOf(`(${code})`) !== undefined;
  const failure = failureOf(code);
  if (failure === undefined) return false;
  if (failure.message.startsWith('Unterminated string')) return /\\\r?\n?$/.test(code);
  return failure.pos >= code.length || /^Unterminated (?:template|comment)/.test(failure.message);
}

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectPattern':
      return pattern.properties.flatMap((property) =>
        namesIn(property.type === 'Property' ? property.value : property),
      );
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

function declaredBy(statement: Program['body'][number]): string[] {
  if (statement.type === 'VariableDeclaration') return statement.declarations.flatMap(({ id }) => namesIn(id));
  return statement.type === 'ClassDeclaration' || statement.type === 'FunctionDeclaration' ? [statement.id.name] : [];
}

export const declaredNames = (code: string): string[] => (failureOf(code) ? [] : parse(code).body.flatMap(declaredBy));

function awaitsOutsideFunctions(node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return false;
  const { type = '', await: isForAwait } = node as { type?: string; await?: boolean };
  if (type === 'AwaitExpression' || isForAwait) return true;
  return !type.includes('Function') && Object.values(node).some(awaitsOutsideFunctions);
}

/** The statement as it reads once the names that it declares live outside the function. */
function asAssignment(statement: Statement, code: string, isLast: boolean): string {
  const textOf = ({ start, end }: { start: number; end: number }): string => code.slice(start, end);
  switch (statement.type) {
    case 'VariableDeclaration':
      return `void (${statement.declarations.map((each) => (each.init ? `(${textOf(each)})` : '0')).join(', ')});`;
    case 'ClassDeclaration':
      return `${statement.id.name} = ${textOf(statement)};`;
    case 'ExpressionStatement':
      // In a box, so that a promise that was not awaited is shown as one.
      return isLast ? `return { value: (${textOf(statement.expression)}) };` : `${textOf(statement)};`;
    default:
      return textOf(statement);
  }
}

/** If the code uses `await`: a script whose value is a promise, and whose declarations outlast it. */
export function withTopLevelAwait(code: string): string | undefined {
  if (!code.includes('await') || failureOf(code) !== undefined) return undefined;
  const statements = parse(code).body as Statement[];
  if (!awaitsOutsideFunctions(statements)) return undefined;
  let outside = '';
  let inside = '';
  let hoisted = '';
  let copied = 0;
  for (const statement of statements) {
    const names = declaredBy(statement).join(', ');
    const isFunction = statement.type === 'FunctionDeclaration';
    const isVar = isFunction || (statement.type === 'VariableDeclaration' && statement.kind === 'var');
    if (names !== '') outside += `${isVar ? 'var' : 'let'} ${names}; `;
    if (isFunction) hoisted += `globalThis.${names} = ${names}; `;
    inside += code.slice(copied, statement.start) + asAssignment(statement, code, statement === statements.at(-1));
    copied = statement.end;
  }
  return `${outside}(async () => { ${hoisted}${inside}\n})()`;
}

/** What to type in place of an `import` declaration. */
export function dynamicImportFor(code: string): string | undefined {
  const options = { ecmaVersion: 'latest', sourceType: 'module' } as const;
  let declaration: Program['body'][number] | undefined;
  try {
    declaration = load('vendor/acorn')
      .parse(code, options)
      .body.find(({ type }) => type === 'ImportDeclaration');
  } catch {
    return undefined;
  }
  if (declaration?.type !== 'ImportDeclaration') return undefined;
  const call = `await import(${JSON.stringify(declaration.source.value)});`;
  const bindings = declaration.specifiers.map((specifier) => {
    const local = specifier.local.name;
    const imported =
      specifier.type === 'ImportSpecifier' ? code.slice(specifier.imported.start, specifier.imported.end) : 'default';
    return imported === local ? local : `${imported}: ${local}`;
  });
  const whole = declaration.specifiers.find(({ type }) => type === 'ImportNamespaceSpecifier');
  if (whole !== undefined) return `const ${whole.local.name} = ${call}`;
  return bindings.length === 0 ? call : `const { ${bindings.join(', ')} } = ${call}`;
}
