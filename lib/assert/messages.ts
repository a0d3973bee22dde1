// The messages that failed comparisons get.
import { opened } from '../console/output.ts';
import { process } from '../process/process.ts';
import { wantsColor } from '../util/colors.ts';
import { type Edit, editsBetween, ONLY_ACTUAL, SHARED } from '../util/diff.ts';
import { isError } from '../util/inspect/stack.ts';
import { inspect } from '../util/inspect.ts';

export interface Mismatch {
  actual: unknown;
  expected: unknown;
  operator: string | undefined;
  /** Whether nothing is left out, however long. */
  isFull: boolean;
}

const HEADLINES: Record<string, string | undefined> = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
};
const LONGEST_INLINE_PAIR = 12;
const MOST_LINES = 50;
const CONTEXT_LINES = 5;
const LONGEST_VALUE = 512;

const NO_COLORS = { green: '', red: '', blue: '', plain: '' };
const COLORS = { green: '\x1b[32m', red: '\x1b[31m', blue: '\x1b[34m', plain: '\x1b[39m' };
type Palette = typeof COLORS;

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const isReference = (value: unknown): boolean => Object(value) === value;

/** One property to a line, in a fixed order, so that two values can be compared line by line. */
function show(value: unknown): string {
  return inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    maxArrayLength: null,
    showHidden: false,
    showProxy: false,
    sorted: true,
    getters: true,
  });
}

/** Two errors always differ in their stacks, which would bury the real difference. */
function withoutStack(error: Error): Error {
  const copy = Object.create(Object.getPrototypeOf(error), Object.getOwnPropertyDescriptors({ ...error }));
  Object.defineProperty(copy, 'message', { value: error.message });
  if (!Object.hasOwn(error, 'cause')) return copy;
  return Object.defineProperty(copy, 'cause', {
    value: isError(error.cause) ? withoutStack(error.cause) : error.cause,
  });
}

function showBoth({ actual, expected }: Mismatch): string[] {
  return (isError(actual) && isError(expected) ? [actual, expected].map(withoutStack) : [actual, expected]).map(show);
}

function lineDiff(edits: Edit[], { green, red, blue, plain }: Palette): { text: string; skips: boolean } {
  const lines: string[] = [];
  let skips = false;
  let run: string[] = [];
  const endRun = (isLast: boolean): void => {
    const hides = run.length > CONTEXT_LINES + (isLast ? 0 : 2);
    if (hides && isLast) run.length = CONTEXT_LINES;
    else if (hides) run.splice(CONTEXT_LINES, run.length - CONTEXT_LINES - 1, `${blue}...${plain}`);
    skips ||= hides && !isLast;
    lines.push(...run);
    run = [];
  };
  for (const [side, line] of edits) {
    if (side === SHARED) {
      run.push(`${plain}  ${line}`);
      continue;
    }
    endRun(false);
    lines.push(side === ONLY_ACTUAL ? `${green}+${plain} ${line}` : `${red}-${plain} ${line}`);
  }
  endRun(true);
  return { text: lines.join('\n').trimEnd(), skips };
}

function stackedLines(actual: string, expected: string, { green, red, plain }: Palette): string {
  const text = `${green}+${plain} ${actual}\n${red}- ${plain}${expected}`;
  const columns = opened.stderr && process.stderr.isTTY ? Number(Reflect.get(process.stderr, 'columns')) : 80;
  if (actual.length + expected.length > columns) return text;
  let at = 0;
  while (at < actual.length && actual[at] === expected[at]) at++;
  // A difference in the first characters needs no pointer.
  return at >= 3 && at < actual.length ? `${text}\n${' '.repeat(at + 2)}^` : text;
}

function characterDiff(actual: string, expected: string, { green, red, plain }: Palette): string {
  const colorOf = (side: number): string => (side === SHARED ? plain : side === ONLY_ACTUAL ? green : red);
  return editsBetween(actual, expected)
    .map(([side, character]) => colorOf(side) + character + plain)
    .join('');
}

function clipped(lines: string[], kept: number, { isFull }: Mismatch): string {
  return (isFull || lines.length <= MOST_LINES ? lines : [...lines.slice(0, kept), '...']).join('\n');
}

export const showsDiff = (operator: string | undefined): boolean => Object.hasOwn(HEADLINES, operator ?? '');

export function diffMessage(mismatch: Mismatch, custom: string | undefined): string {
  const { actual, expected, operator } = mismatch;
  const palette = wantsColor(process.stderr) ? COLORS : NO_COLORS;
  const legend = `${palette.green}+ actual${palette.plain} ${palette.red}- expected${palette.plain}`;
  const byReference =
    operator === 'strictEqual' && isReference(actual) && typeof actual === typeof expected && expected !== null;
  const headline =
    custom || (byReference ? 'Expected "actual" to be reference-equal to "expected":' : HEADLINES[operator as string]);
  const [left, right] = showBoth(mismatch);
  const [leftLines, rightLines] = [left.split('\n'), right.split('\n')];

  if (leftLines.length === 1 && rightLines.length === 1 && !(isObject(actual) && isObject(expected))) {
    const quotes = 2 * [actual, expected].filter((value) => typeof value === 'string').length;
    const isShort = left.length + right.length - quotes <= LONGEST_INLINE_PAIR && !(actual === 0 && expected === 0);
    if (isShort) return `${headline}\n\n${left} !== ${right}\n`;
    if (quotes < 4 || palette === NO_COLORS) return `${headline}\n${legend}\n\n${stackedLines(left, right, palette)}\n`;
    const key = `${COLORS.green}actual${COLORS.plain} ${COLORS.red}expected${COLORS.plain}`;
    return `${headline}\n${key}\n\n${characterDiff(left, right, palette)}\n`;
  }
  if (left === right) {
    const text = clipped(leftLines, MOST_LINES, mismatch);
    const note = text === left ? '' : '\n... Skipped lines';
    return `${custom || 'Values have same structure but are not reference-equal:'}\n${note}\n${text}\n`;
  }
  // A line's trailing comma depends only on what follows it.
  const same = (a: string, b: string): boolean => a === b || (isObject(actual) && (a === `${b},` || b === `${a},`));
  const merge = (a: string, b: string): string => (a.endsWith(',') ? a : b);
  const { text, skips } = lineDiff(editsBetween(leftLines, rightLines, same, merge), palette);
  return `${headline}\n${legend}${skips ? '\n... Skipped lines' : ''}\n\n${text}\n`;
}

function samenessMessage(mismatch: Mismatch): string {
  const { actual, operator } = mismatch;
  let claim = 'not to be strictly deep-equal to:';
  if (operator === 'notStrictEqual') {
    claim = isReference(actual) ? 'not to be reference-equal to "expected":' : 'to be strictly unequal to:';
  }
  const text = show(actual);
  if (text.includes('\n')) return `Expected "actual" ${claim}\n\n${clipped(text.split('\n'), 46, mismatch)}\n`;
  return `Expected "actual" ${claim}${text.length > 5 ? '\n\n' : ' '}${text}`;
}

export function generateMessage(mismatch: Mismatch): string {
  const { operator, isFull } = mismatch;
  if (showsDiff(operator)) return diffMessage(mismatch, undefined);
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') return samenessMessage(mismatch);
  const shorten = (text: string, limit = LONGEST_VALUE): string =>
    isFull || text.length <= limit ? text : `${text.slice(0, limit - 3)}...`;
  const [left, right] = showBoth(mismatch);
  if (operator === 'deepEqual') {
    return `Expected values to be loosely deep-equal:\n\n${shorten(left)}\n\nshould loosely deep-equal\n\n${shorten(right)}`;
  }
  if (operator !== 'notDeepEqual') return `${shorten(left)} ${operator} ${shorten(right)}`;
  if (left === right)
    return shorten(`Expected "actual" not to be loosely deep-equal to:\n\n${left}`, 2 * LONGEST_VALUE);
  return `Expected values not to be loosely deep-equal:\n\n${shorten(left)}\n\nshould not loosely deep-equal\n\n${shorten(right)}`;
}
