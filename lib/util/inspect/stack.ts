// The text that stands for an error: its stack, with a true name and without repeated frames.
import { libraryIds, load } from 'eddy:library';
import { process } from '../../process/process.ts';
import { isNativeError } from '../types.ts';
import { type Identity, title } from './names.ts';
import type { Printer } from './options.ts';

const FIRST_FRAME = '\n    at';
const LEAST_SHARED_FRAMES = 4;
const LEAST_COLLAPSED_FRAMES = 4;
const LIBRARY_FRAME = /^ {4}at (?:[^/\\(]+ \(|)node:(.+):\d+:\d+\)?$/;
const PACKAGE_FOLDER = /(?<=node_modules[/\\])(?:@[^/\\]+[/\\])?[^/\\]+(?=[/\\])/g;

/** Not `instanceof`, which a program can hook. */
export const isError = (value: unknown): value is Error =>
  isNativeError(value) || Object.prototype.isPrototypeOf.call(Error.prototype, value as object);

/** Undefined if the getter throws. */
function attempt(owner: object, key: string): unknown {
  try {
    return Reflect.get(owner, key);
  } catch {
    return undefined;
  }
}

function rawStack(printer: Printer, error: Error): string {
  const stack: unknown = error.stack;
  if (typeof stack === 'string' && stack !== '') return stack;
  const summary = Error.prototype.toString.call(error);
  return stack ? `${summary}\n    ${printer.child(stack, 4)}` : summary;
}

/** Drops the keys that the stack already shows, and adds those that are hidden but matter. */
function adjustKeys(printer: Printer, error: Error, stack: string, keys: PropertyKey[]): void {
  for (const key of printer.settings.showHidden ? [] : ['name', 'message', 'stack']) {
    if (!keys.includes(key)) continue;
    const text = attempt(error, key);
    if (typeof text !== 'string' || stack.includes(text)) keys.splice(keys.indexOf(key), 1);
  }
  const extras = ['cause', 'error', 'suppressed', 'errors'].filter((key) => {
    if (key === 'errors') return Array.isArray(attempt(error, key)) && Object.hasOwn(error, key);
    return Object.hasOwn(error, key) && (key === 'cause' || attempt(error, 'name') === 'SuppressedError');
  });
  keys.push(...extras.filter((key) => !keys.includes(key)));
}

/** A subclass that sets no `name` has its parent's in the stack. */
function withClassName(stack: string, rawName: unknown, identity: Identity): string {
  const name = String(rawName ?? 'Error');
  let text = stack;
  if (typeof rawName !== 'string' && rawName !== undefined && rawName !== null) {
    text = stack.replace(name, () => `${name} [${title(identity, 'Error')}]`);
  }
  let stated = name;
  if (identity.className === null) {
    stated = (/^([A-Z][\w ()[\]-]+)(?::|\n {4}at)/.exec(text) ?? /^([\w-]*Error)$/.exec(text))?.[1] ?? '';
  } else if (!name.endsWith('Error') || !text.startsWith(name) || !':\n'.includes(text.charAt(name.length))) {
    return text;
  }
  const actual = title(identity, stated || 'Error');
  if (actual === name) return text;
  if (stated === '') return `${actual}: ${text}`;
  return text.replace(stated, () => (actual.includes(stated) ? actual : `${actual} [${stated}]`));
}

function sharedRun(frames: string[], others: string[]): { start: number; length: number } | undefined {
  for (let start = 0; start + LEAST_SHARED_FRAMES <= frames.length; start++) {
    const from = others.indexOf(frames[start]);
    let length = 0;
    while (from >= 0 && start + length < frames.length && frames[start + length] === others[from + length]) length++;
    if (length >= LEAST_SHARED_FRAMES) return { start, length };
  }
  return undefined;
}

function foldCauseFrames(printer: Printer, error: Error, frames: string[]): void {
  const cause = attempt(error, 'cause');
  const stack = isError(cause) ? attempt(cause, 'stack') : undefined;
  if (typeof stack !== 'string' || !stack.includes(FIRST_FRAME)) return;
  const run = sharedRun(frames, stack.slice(stack.indexOf(FIRST_FRAME) + 1).split('\n'));
  if (run === undefined) return;
  const hidden = run.length - 2;
  const note = printer.style(`    ... ${hidden} lines matching cause stack trace ...`, 'undefined');
  frames.splice(run.start + 1, hidden, note);
}

/** The block at `start` whose immediate repeats cover the most frames. */
function longestRepeat(frames: string[], start: number): { size: number; repeats: number } {
  let best = { size: 0, repeats: 0 };
  for (let size = 1; start + 2 * size <= frames.length; size++) {
    let matched = 0;
    while (start + size + matched < frames.length && frames[start + matched] === frames[start + size + matched])
      matched++;
    const repeats = Math.floor(matched / size);
    if (repeats * size > best.repeats * best.size) best = { size, repeats };
  }
  return best;
}

function foldRecursion(printer: Printer, frames: string[]): void {
  if (frames.length <= 10) return;
  for (let start = 0; start < frames.length; start++) {
    const { size, repeats } = longestRepeat(frames, start);
    if (size * repeats < LEAST_COLLAPSED_FRAMES) continue;
    const what = repeats > 1 ? `${size} lines ${repeats} times...` : 'lines ...';
    const note = `    ... collapsed ${size * repeats} duplicate lines matching above ${what}`;
    frames.splice(start + size, size * repeats, printer.style(note, 'undefined'));
    start += size;
  }
}

function workingDirectory(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

/** Dims the working directory, along with the brackets around a path that starts with it. */
function dimFolder(printer: Printer, frame: string, folder: string): string | undefined {
  const match = new RegExp(`(\\(?)((?:file://)?${RegExp.escape(folder)}.)`).exec(frame);
  if (match === null) return undefined;
  const closes = match[1] !== '' && frame.endsWith(')');
  const rest = frame.slice(match.index + match[0].length, closes ? -1 : undefined);
  const dim = (text: string): string => printer.style(text, 'undefined');
  return frame.slice(0, match.index) + dim(match[0]) + rest + (closes ? dim(')') : '');
}

function colorFrame(printer: Printer, frame: string): string {
  const id = LIBRARY_FRAME.exec(frame)?.[1];
  if (id !== undefined && (id.startsWith('internal/') || libraryIds.includes(`node/${id}`))) {
    return printer.style(frame, 'undefined');
  }
  const marked = frame.replace(PACKAGE_FOLDER, (name) => printer.style(name, 'module'));
  const folder = workingDirectory();
  if (folder === undefined) return marked;
  const asUrl = (): string => load('url/file-url').pathToFileURL(folder).href;
  return dimFolder(printer, marked, folder) ?? dimFolder(printer, marked, asUrl()) ?? marked;
}

function tidyFrames(printer: Printer, error: Error, stack: string): string {
  const message = attempt(error, 'message');
  const messageAt = typeof message === 'string' ? stack.indexOf(message) : -1;
  const framesAt = stack.indexOf(FIRST_FRAME, messageAt > 0 ? messageAt + (message as string).length : 0);
  if (framesAt < 0) return `[${stack}]`;
  const frames = stack.slice(framesAt + 1).split('\n');
  const count = frames.length;
  foldCauseFrames(printer, error, frames);
  foldRecursion(printer, frames);
  if (frames.length === count && !printer.settings.colors) return stack;
  const shown = printer.settings.colors ? frames.map((frame) => colorFrame(printer, frame)) : frames;
  return `${stack.slice(0, framesAt)}\n${shown.join('\n')}`;
}

/** Also adjusts `keys`, the properties to list after the stack. */
export function errorLabel(printer: Printer, error: Error, identity: Identity, keys: PropertyKey[]): string {
  let stack: string;
  try {
    stack = rawStack(printer, error);
  } catch {
    return Object.prototype.toString.call(error);
  }
  adjustKeys(printer, error, stack, keys);
  const text = tidyFrames(printer, error, withClassName(stack, attempt(error, 'name'), identity));
  return printer.margin === 0 ? text : text.replaceAll('\n', `\n${' '.repeat(printer.margin)}`);
}
