// The entries that each kind of container shows before its properties.
import { hiddenEntries, promiseState } from 'native:introspect';
import type { TypedArray } from '../types.ts';
import { type Printer, plural } from './options.ts';
import { numberText } from './primitives.ts';

const VIEW_DETAILS = ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset', 'buffer'] as const;

function withRemainder(entries: string[], remaining: number): string[] {
  if (remaining > 0) entries.push(`... ${plural(remaining, 'more item')}`);
  return entries;
}

/** Goes on from the first hole, visiting only the indices that exist. */
function addSparseEntries(printer: Printer, array: unknown[], entries: string[]): string[] {
  let next = entries.length;
  const skipTo = (index: number): void => {
    if (index > next) entries.push(printer.style(`<${plural(index - next, 'empty item')}>`, 'undefined'));
    next = index;
  };
  for (const key of Object.keys(array).slice(next)) {
    if (entries.length >= printer.maxItems || String(Number(key) >>> 0) !== key || Number(key) >= array.length) break;
    skipTo(Number(key));
    if (entries.length >= printer.maxItems) break;
    entries.push(printer.element(array, key));
    next++;
  }
  if (entries.length < printer.maxItems) skipTo(array.length);
  return withRemainder(entries, array.length - next);
}

export function arrayEntries(printer: Printer, array: unknown[]): string[] {
  const { length } = array;
  const entries: string[] = [];
  for (let i = 0; i < length && i < printer.maxItems; i++) {
    if (!Object.hasOwn(array, i)) return addSparseEntries(printer, array, entries);
    entries.push(printer.element(array, i));
  }
  return withRemainder(entries, length - entries.length);
}

export function typedArrayEntries(printer: Printer, array: TypedArray, length: number): string[] {
  const entries: string[] = [];
  for (let i = 0; i < length && i < printer.maxItems; i++) {
    entries.push(printer.style(numberText(array[i], printer.settings.numericSeparator), typeof array[i]));
  }
  withRemainder(entries, length - entries.length);
  for (const key of printer.settings.showHidden ? VIEW_DETAILS : []) {
    entries.push(
      `${printer.style(`[${key}]`, 'string')}: ${key === 'buffer' ? printer.backingBuffer(array.buffer) : printer.child(array[key])}`,
    );
  }
  return entries;
}

export function bufferEntries(printer: Printer, buffer: ArrayBufferLike): string[] {
  let bytes: Uint8Array;
  try {
    bytes = new Uint8Array(buffer);
  } catch {
    return [printer.style('(detached)', 'special')];
  }
  const shown = Array.from(bytes.subarray(0, printer.maxItems), (byte) => byte.toString(16).padStart(2, '0'));
  const rest = bytes.length > shown.length ? ` ... ${plural(bytes.length - shown.length, 'more byte')}` : '';
  return [`${printer.style('[Uint8Contents]', 'special')}: <${shown.join(' ')}${rest}>`];
}

export function listed<T>(printer: Printer, items: Iterable<T>, size: number, print: (item: T) => string): string[] {
  const entries: string[] = [];
  for (const item of items) {
    if (entries.length >= printer.maxItems) break;
    entries.push(print(item));
  }
  return withRemainder(entries, size - entries.length);
}

export const mapping = (printer: Printer, [key, value]: unknown[]): string =>
  `${printer.child(key)} => ${printer.child(value)}`;

function inPairs(flat: unknown[]): unknown[][] {
  return Array.from({ length: flat.length / 2 }, (_, i) => flat.slice(2 * i, 2 * i + 2));
}

export function iteratorEntries(printer: Printer, held: unknown[], paired: boolean): string[] {
  if (!paired) return listed(printer, held, held.length, (item) => printer.child(item));
  return listed(printer, inPairs(held), held.length / 2, ([key, value]) => printer.pair(key, value));
}

export function weakEntries(printer: Printer, collection: object): string[] {
  if (!printer.settings.showHidden) return [printer.style('<items unknown>', 'special')];
  const [held, paired] = hiddenEntries(collection);
  const items = paired ? inPairs(held) : held;
  const shown = items.slice(0, printer.maxItems);
  const entries = shown.map((item) => (paired ? mapping(printer, item as unknown[]) : printer.child(item)));
  // Their order in memory is arbitrary.
  return withRemainder(entries.sort(), items.length - shown.length);
}

export function promiseEntries(printer: Printer, promise: Promise<unknown>): string[] {
  const [state, result] = promiseState(promise);
  if (state === 'pending') return [printer.style('<pending>', 'special')];
  return [(state === 'rejected' ? `${printer.style('<rejected>', 'special')} ` : '') + printer.child(result)];
}
