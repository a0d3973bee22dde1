// Where text lands on a terminal.
import { stripVTControlCharacters, widthOf } from '../util/width.ts';

export interface Position {
  cols: number;
  rows: number;
}

/** Where the cursor is after `text`, counted from its start. */
export function positionAfter(text: string, columns: number, tabSize: number): Position {
  let rows = 0;
  let offset = 0;
  for (const character of stripVTControlCharacters(text)) {
    if (character === '\n') {
      rows += Math.ceil(offset / columns) || 1;
      offset = 0;
    } else if (character === '\t') {
      offset += tabSize - (offset % tabSize);
    } else {
      const width = widthOf(character);
      // A wide character does not straddle the edge.
      offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width;
    }
  }
  const cols = offset % columns;
  return { cols, rows: rows + (offset - cols) / columns };
}

export function commonPrefix(words: string[]): string {
  let [prefix = ''] = words;
  for (const word of words) while (!word.startsWith(prefix)) prefix = prefix.slice(0, -1);
  return prefix.isWellFormed() ? prefix : prefix.slice(0, -1);
}

/** Sets completions in columns. An empty one ends a group. */
export function completionGrid(completions: string[], columns: number): string {
  const cell = completions.reduce((widest, word) => Math.max(widest, widthOf(word)), 0) + 2;
  const perRow = Number.isFinite(columns) ? Math.floor(columns / cell) || 1 : 1;
  let text = '\r\n';
  let row: string[] = [];
  const endRow = (): void => {
    const padded = row.map((word, i) => (i === row.length - 1 ? word : word + ' '.repeat(cell - widthOf(word))));
    if (row.length > 0) text += `${padded.join('')}\r\n`;
    row = [];
  };
  for (const word of completions) {
    if (word === '' || row.length === perRow) endRow();
    if (word === '') text += '\r\n';
    else row.push(word);
  }
  if (row.length === 0) return text;
  endRow();
  return `${text}\r\n`;
}
