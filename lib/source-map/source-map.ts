// A source map (ECMA-426), decoded for look-ups.
import { validateObject } from '../core/validate.ts';

export interface Payload {
  mappings?: string;
  sources?: string[];
  sourcesContent?: (string | null)[];
  sourceRoot?: string;
  names?: string[];
  sections?: { offset: { line: number; column: number }; map: Payload }[];
}

export interface Entry {
  generatedLine: number;
  generatedColumn: number;
  originalSource: string | undefined;
  originalLine: number | undefined;
  originalColumn: number | undefined;
  name: string | undefined;
}

const DIGITS = new Int8Array(128).fill(-1);
for (const [value, digit] of [...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/'].entries()) {
  DIGITS[digit.charCodeAt(0)] = value;
}

/** Each number of a segment is a difference from the same number of the segment before. */
function decode(
  { mappings = '', sources = [], names = [] }: Payload,
  firstLine: number,
  firstColumn: number,
  into: Entry[],
): void {
  const totals = [firstColumn, 0, 0, 0, 0];
  let line = firstLine;
  let field = 0;
  let value = 0;
  let shift = 0;
  for (let i = 0; i <= mappings.length; i++) {
    const digit = DIGITS[mappings.charCodeAt(i)] ?? -1;
    if (digit >= 0) {
      value |= (digit & 31) << shift;
      shift += 5;
      if (digit & 32) continue;
      totals[field++] += value & 1 ? -(value >>> 1) || -(2 ** 31) : value >>> 1;
      value = shift = 0;
      continue;
    }
    if (field > 0) {
      into.push({
        generatedLine: line,
        generatedColumn: totals[0],
        originalSource: field > 1 ? sources[totals[1]] : undefined,
        originalLine: field > 1 ? totals[2] : undefined,
        originalColumn: field > 1 ? totals[3] : undefined,
        name: field > 4 ? names[totals[4]] : undefined,
      });
    }
    field = 0;
    if (mappings[i] !== ';') continue;
    line++;
    totals[0] = 0;
  }
}

function copyOf(payload: Payload): Payload {
  return Object.fromEntries(
    Object.entries(payload).map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]),
  );
}

export class SourceMap {
  readonly #payload: Payload;
  readonly #lineLengths: number[] | undefined;
  readonly #entries: Entry[] = [];

  constructor(payload: Payload, { lineLengths }: { lineLengths?: number[] } = {}) {
    validateObject(payload, 'payload');
    this.#payload = copyOf(payload);
    this.#lineLengths = lineLengths?.length ? [...lineLengths] : undefined;
    for (const { offset, map } of payload.sections ?? [{ offset: { line: 0, column: 0 }, map: payload }]) {
      decode(map, offset.line, offset.column, this.#entries);
    }
    this.#entries.sort((a, b) => a.generatedLine - b.generatedLine || a.generatedColumn - b.generatedColumn);
  }

  get payload(): Payload {
    return copyOf(this.#payload);
  }

  get lineLengths(): number[] | undefined {
    return this.#lineLengths?.slice();
  }

  /** The last entry at or before a place, counted from 0. */
  findEntry(line: number, column: number): Partial<Entry> {
    let [low, high] = [0, this.#entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const { generatedLine, generatedColumn } = this.#entries[middle];
      if (generatedLine < line || (generatedLine === line && generatedColumn <= column)) low = middle + 1;
      else high = middle;
    }
    return { ...this.#entries[low - 1] };
  }

  /** The same, counted from 1 as in a stack trace. */
  findOrigin(
    line: number,
    column: number,
  ): { name?: string; fileName?: string; lineNumber?: number; columnNumber?: number } {
    const entry = this.findEntry(line - 1, column - 1);
    const {
      generatedLine = 0,
      generatedColumn = 0,
      originalLine = 0,
      originalColumn = 0,
      originalSource,
      name,
    } = entry;
    if (originalSource === undefined) return {};
    return {
      name,
      fileName: originalSource,
      lineNumber: originalLine + line - generatedLine,
      columnNumber: originalColumn + column - generatedColumn,
    };
  }
}
