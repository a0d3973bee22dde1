// Finds the text of a failed `assert(...)` call.
import { originOf } from 'native:uncaught';

const STRING = /'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"|`(?:\\.|[^\\`])*`/;
const TOKEN = new RegExp(`${STRING.source}|[();]`, 'g');
const NAME = String.raw`[\p{ID_Start}$_#][\p{ID_Continue}$]*`;
/** What leads up to the place that V8 blames: `assert.`, or all of `assert['ok']`. */
const CALLEE = new RegExp(String.raw`(?:${NAME}(?:\s*\??\.\s*${NAME}|\[[^\]]*\])*(?:\s*\??\.\s*)?)?$`, 'u');
const LONGEST_CALLEE = 200;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what gets escaped
const CONTROL = /[\0-\x08\v\f\x0e-\x1f]/g;

function callLength(text: string): number {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '(') depth++;
    else if (token === ')' && --depth <= 0) return index + 1;
    else if (token === ';' && depth === 0) return index;
  }
  return text.length;
}

/** The call of `callee` that is running, as far as its first line goes. */
export function sourceOfCall(callee: object): string | undefined {
  const holder = {};
  const { stackTraceLimit } = Error;
  Reflect.set(Error, 'stackTraceLimit', 1);
  Error.captureStackTrace(holder, callee);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  const { text, startColumn } = originOf(holder);
  if (!text) return undefined;
  const lead = CALLEE.exec(text.slice(Math.max(0, startColumn - LONGEST_CALLEE), startColumn))?.[0] ?? '';
  const rest = text.slice(startColumn);
  return (lead + rest.slice(0, callLength(rest))).replace(CONTROL, (character) =>
    JSON.stringify(character).slice(1, -1),
  );
}
