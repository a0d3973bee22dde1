// How the REPL shows what was thrown.
import { isNativeError } from '../util/types.ts';
import { dynamicImportFor } from './syntax.ts';

const FRAME = /^ {4}at /;
const TOP_LEVEL_FRAME = /^ {4}at (?:async )?REPL\d+:/;
const ERROR_HEADING = /^\[?(?:[A-Z][a-z\d_]*)*Error/;
const IMPORT_REFUSED = 'Cannot use import statement outside a module';

/** Leaves out the frames of the REPL itself. */
function trimmedStack({ name, stack = '' }: Error): string {
  const lines = stack.replace(/^REPL\d+:\d+\n/, '').split('\n');
  const entry = lines.findLastIndex((line) => TOP_LEVEL_FRAME.test(line));
  if (entry >= 0) return lines.slice(0, entry).join('\n');
  const isOwnFrame = (line: string): boolean =>
    FRAME.test(line) && (name === 'SyntaxError' || /\bnode:internal\/(?:repl|vm|loop)\//.test(line));
  const first = lines.findIndex(isOwnFrame);
  return lines.slice(0, first < 0 ? undefined : first).join('\n');
}

export function tidyError(error: unknown, code: string): void {
  if (!isNativeError(error) || typeof error.stack !== 'string') return;
  let stack = trimmedStack(error);
  const advice = error.message === IMPORT_REFUSED ? dynamicImportFor(code) : undefined;
  if (advice !== undefined) {
    const message = `Cannot use import statement inside the Node.js REPL, alternatively use dynamic import: ${advice}`;
    stack = stack.replace(IMPORT_REFUSED, () => message);
    error.message = message;
  }
  Reflect.set(error, 'stack', stack);
}

/** `printed` is the writer's text for the thrown value. */
export function uncaughtText(printed: string, isError: boolean, breakLength: number): string {
  const lines = (isError ? printed.replace(/^\[([\s\S]*?)\](?= \{\n|$)/, '$1') : printed).trimEnd().split('\n');
  const heading = lines.findIndex((line) => ERROR_HEADING.test(line));
  const at = Math.max(heading, 0);
  const fitsBeside = heading < 0 ? lines.length === 1 : lines[at].length < breakLength;
  lines[at] = `Uncaught${fitsBeside ? ' ' : ':\n'}${lines[at]}`;
  return `${lines.join('\n')}\n`;
}
