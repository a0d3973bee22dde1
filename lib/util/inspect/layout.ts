// Arranges the printed entries of an object into lines.
import { widthOf } from '../width.ts';
import type { Printer } from './options.ts';

/** The text around the entries: `[Function: f] {` is a label and an opening. */
export interface Frame {
  label: string;
  open: string;
  close: string;
}

const GAP = ', '.length;
const MOST_COLUMNS = 15;
const LEAST_GROUPED_ENTRIES = 7;
// Characters are taller than wide, so a block looks square with fewer rows than columns.
const CHARACTER_ASPECT = 2.5;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours are escape sequences
const COLOR_CODE = /\x1b\[\d\d?m/g;

const SHORT_RUNS = Array.from({ length: 16 }, (_, count) => ' '.repeat(count));
const spaces = (count: number): string => SHORT_RUNS[count] ?? ' '.repeat(count);

/** Unlike `join`, this copies no text, which each enclosing object would copy again. */
function chained(entries: string[], separator: string): string {
  let text = entries[0] ?? '';
  for (let i = 1; i < entries.length; i++) text += separator + entries[i];
  return text;
}

function fitsOnLine({ settings }: Printer, entries: string[], used: number, label: string): boolean {
  let length = used + entries.length;
  if (length + entries.length > settings.breakLength) return false;
  for (const entry of entries) length += settings.colors ? entry.replace(COLOR_CODE, '').length : entry.length;
  return length <= settings.breakLength && !label.includes('\n');
}

function chooseColumnCount({ settings, margin }: Printer, widths: number[], entryCount: number): number {
  const cell = widths.reduce((widest, width) => Math.max(widest, width), 0) + GAP;
  const total = widths.reduce((sum, width) => sum + width + GAP, 0);
  const isEven = total / cell > 5 || cell - GAP <= 6;
  if (cell * 3 + margin >= settings.breakLength || !isEven) return 1;
  const typicalCell = Math.max(cell - 3 - Math.sqrt(cell - total / entryCount), 1);
  const square = Math.round(Math.sqrt(CHARACTER_ASPECT * typicalCell * widths.length) / typicalCell);
  const fitting = Math.floor((settings.breakLength - margin) / cell);
  return Math.min(square, fitting, Number(settings.compact) * 4, MOST_COLUMNS);
}

/** Sets the short entries of a long list in aligned columns. Returns the rows. */
export function groupInColumns(printer: Printer, entries: string[], list: ArrayLike<unknown>): string[] {
  if (entries.length < LEAST_GROUPED_ENTRIES) return entries;
  // "... 20 more items" keeps a line of its own.
  const cells = entries.length > printer.maxItems ? entries.slice(0, -1) : entries;
  const widths: number[] = [];
  let alignsRight = true;
  for (let i = 0; i < entries.length; i++) {
    const isNumber = typeof list[i] === 'number' || typeof list[i] === 'bigint';
    alignsRight &&= isNumber;
    if (i < cells.length) widths.push(isNumber && !printer.settings.colors ? cells[i].length : widthOf(cells[i]));
  }
  const columnCount = chooseColumnCount(printer, widths, entries.length);
  if (!(columnCount > 1)) return entries;

  const columnWidths: number[] = new Array(columnCount).fill(0);
  for (let i = 0; i < cells.length; i++)
    columnWidths[i % columnCount] = Math.max(columnWidths[i % columnCount], widths[i]);
  const rows: string[] = [];
  for (let start = 0; start < cells.length; start += columnCount) {
    const last = Math.min(start + columnCount, cells.length) - 1;
    let row = '';
    for (let i = start; i <= last; i++) {
      const padding = spaces(columnWidths[i - start] - widths[i]);
      if (alignsRight) row += i === last ? padding + cells[i] : `${padding}${cells[i]}, `;
      else row += i === last ? cells[i] : `${cells[i]}, ${padding}`;
    }
    rows.push(row);
  }
  if (cells !== entries) rows.push(entries[cells.length]);
  return rows;
}

/** `compact: true` keeps brackets on the lines of the first and last entries. */
function hugged(printer: Printer, { label, open, close }: Frame, entries: string[]): string {
  const head = label === '' ? open : `${open} ${label}`;
  if (fitsOnLine(printer, entries, 0, label)) return `${head} ${entries.join(', ')} ${close}`;
  const newLine = `\n${' '.repeat(printer.margin + 2)}`;
  return `${head}${head.length === 1 ? ' ' : newLine}${chained(entries, `,${newLine}`)} ${close}`;
}

export function arrange(printer: Printer, frame: Frame, entries: string[], mayShareLine: boolean): string {
  if (printer.settings.compact === true) return hugged(printer, frame, entries);
  const { label, open, close } = frame;
  const head = label === '' ? open : `${label} ${open}`;
  const used = entries.length + printer.margin + open.length + label.length + 10;
  if (mayShareLine && fitsOnLine(printer, entries, used, label)) {
    const line = entries.join(', ');
    if (!line.includes('\n')) return `${head} ${line} ${close}`;
  }
  const newLine = `\n${spaces(printer.margin)}`;
  return `${head}${newLine}  ${chained(entries, `,${newLine}  `)}${newLine}${close}`;
}
