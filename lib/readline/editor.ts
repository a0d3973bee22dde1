// The line that is being typed: how it is changed, recalled and drawn.
// Packages replace and call the methods with an underscore, so each one goes through `this`.
import { load } from 'eddy:library';
import { EventEmitter } from '../events/emitter.ts';
import { clearScreenDown, cursorTo, moveCursor, type Screen } from './cursor.ts';
import { commonPrefix, completionGrid, type Position, positionAfter } from './display.ts';

export interface Input extends EventEmitter {
  isRaw?: boolean;
  setRawMode?(raw: boolean): unknown;
  pause(): unknown;
  resume(): unknown;
}

export interface Output extends Screen, EventEmitter {
  columns?: number;
  isTTY?: boolean;
}

export type Completions = [candidates: string[], completed: string];
export type Completer = (line: string, done: (error: unknown, result?: Completions) => void) => unknown;

interface Revision {
  line: string;
  cursor: number;
}

const MOST_UNDO_STEPS = 2048;
const MOST_KILLS = 32;
/** Starts each further line of an entry that has several. */
export const CONTINUATION = '| ';

/** What only the editor needs. */
export class Memory {
  undo: Revision[] = [];
  redo: Revision[] = [];
  /** Text that was cut, newest first. */
  kills: string[] = [];
  /** Which of them was pasted by the last key, if one was. */
  yanked: number | undefined;
  /** What history entries must start with, while the arrows walk through them. */
  search: string | undefined;
  previousKey: string | undefined;
}

export const kMemory = Symbol('memory');

const lengthBefore = (text: string, at: number): number =>
  at > 1 && (text.codePointAt(at - 2) as number) > 0xffff ? 2 : Math.min(at, 1);
const lengthAt = (text: string, at: number): number => ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);

export abstract class Editor extends EventEmitter {
  declare input: Input;
  declare output: Output | null | undefined;
  declare line: string;
  declare cursor: number;
  declare prevRows: number;
  declare tabSize: number;
  declare history: string[];
  declare historyIndex: number;
  declare historySize: number;
  declare removeHistoryDuplicates: boolean;
  declare isCompletionEnabled: boolean;
  declare completer: Completer | undefined;
  declare _prompt: string;
  declare [kMemory]: Memory;

  abstract pause(): unknown;
  abstract resume(): unknown;
  abstract _onLine(line: string): void;

  get columns(): number {
    return this.output?.columns || Number.POSITIVE_INFINITY;
  }

  getCursorPos(): Position {
    return this._getDisplayPos(shown(this, this.line.slice(0, this.cursor)));
  }

  _getCursorPos(): Position {
    return this.getCursorPos();
  }

  _getDisplayPos(text: string): Position {
    return positionAfter(text, this.columns, this.tabSize);
  }

  _setRawMode(raw: boolean): boolean | undefined {
    const { isRaw } = this.input;
    this.input.setRawMode?.(raw);
    return isRaw;
  }

  _writeToOutput(text: string): void {
    this.output?.write(text);
  }

  _refreshLine(): void {
    const { output } = this;
    const text = shown(this, this.line);
    const end = this._getDisplayPos(text);
    const caret = this.getCursorPos();
    moveCursor(output, 0, -(this.prevRows || 0));
    cursorTo(output, 0);
    clearScreenDown(output);
    this._writeToOutput(text);
    // A terminal wraps only when the next character comes.
    if (end.cols === 0) this._writeToOutput(' ');
    cursorTo(output, caret.cols);
    moveCursor(output, 0, caret.rows - end.rows);
    this.prevRows = caret.rows;
  }

  _insertString(text: string): void {
    const isAtEnd = this.cursor >= this.line.length;
    // Measuring after each character of a long paste would take quadratic time.
    const rowBefore = this.isCompletionEnabled && isAtEnd ? this.getCursorPos().rows : undefined;
    splice(this, this.cursor, this.cursor, text);
    if (!this.isCompletionEnabled || (isAtEnd && rowBefore === this.getCursorPos().rows)) this._writeToOutput(text);
    else this._refreshLine();
  }

  _moveCursor(by: number): void {
    if (by === 0) return;
    const from = this.getCursorPos();
    this.cursor = Math.max(0, Math.min(this.cursor + by, this.line.length));
    const to = this.getCursorPos();
    if (from.rows === to.rows) moveCursor(this.output, to.cols - from.cols, 0);
    else this._refreshLine();
  }

  _wordLeft(): void {
    this._moveCursor(wordStart(this) - this.cursor);
  }

  _wordRight(): void {
    this._moveCursor(/^(?:\s+|[^\w\s]+|\w+)\s*/.exec(this.line.slice(this.cursor))?.[0].length ?? 0);
  }

  _deleteLeft(): void {
    erase(this, this.cursor - lengthBefore(this.line, this.cursor), this.cursor);
  }

  _deleteRight(): void {
    erase(this, this.cursor, this.cursor + lengthAt(this.line, this.cursor));
  }

  _deleteWordLeft(): void {
    erase(this, wordStart(this), this.cursor);
  }

  _deleteWordRight(): void {
    erase(this, this.cursor, this.cursor + (/^(?:\s+|\W+|\w+)\s*/.exec(this.line.slice(this.cursor))?.[0].length ?? 0));
  }

  _deleteLineLeft(): void {
    kill(this, 0, this.cursor);
  }

  _deleteLineRight(): void {
    kill(this, this.cursor, this.line.length);
  }

  /** Leaves the line on the screen, and starts an empty one. */
  clearLine(): void {
    this._moveCursor(Number.POSITIVE_INFINITY);
    this._writeToOutput('\r\n');
    Object.assign(this, { line: '', cursor: 0, prevRows: 0 });
  }

  _line(): void {
    const line = this._addHistory();
    Object.assign(this[kMemory], { undo: [], redo: [] });
    this.clearLine();
    this._onLine(line);
  }

  _addHistory(): string {
    const { line, history } = this;
    if (this.historySize === 0 || line.trim() === '') return line;
    if (history[0] !== line) {
      if (this.removeHistoryDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
      if (history.unshift(line) > this.historySize) history.pop();
    }
    this.historyIndex = -1;
    this.emit('history', history);
    return line;
  }

  _historyNext(): void {
    if (this.historyIndex >= 0) recall(this, -1);
  }

  _historyPrev(): void {
    if (this.historyIndex < this.history.length && this.history.length > 0) recall(this, 1);
  }

  /** A second Tab lists the candidates. */
  _tabComplete(isRepeated: boolean): void {
    this.pause();
    this.completer?.(this.line.slice(0, this.cursor), (error, result) => {
      if (Reflect.get(this, 'closed')) return;
      this.resume();
      if (error) this._writeToOutput(`Tab completion error: ${load('util/inspect').inspect(error)}`);
      else if (result?.[0]?.length) applyCompletions(this, result, isRepeated);
    });
  }
}

const shown = (editor: Editor, text: string): string => editor._prompt + text.replaceAll('\n', `\n${CONTINUATION}`);

function wordStart({ line, cursor }: Editor): number {
  const reversed = [...line.slice(0, cursor)].reverse().join('');
  return cursor - (/^\s*(?:[^\w\s]+|\w+)?/.exec(reversed) as RegExpExecArray)[0].length;
}

/** Replaces a part of the line, so that it can be undone, and puts the cursor after the new text. */
function splice(editor: Editor, from: number, to: number, text: string): void {
  const { line, cursor } = editor;
  const { undo } = editor[kMemory];
  if (undo.push({ line, cursor }) > MOST_UNDO_STEPS) undo.shift();
  editor.line = from === line.length ? line + text : line.slice(0, from) + text + line.slice(to);
  editor.cursor = from + text.length;
}

function erase(editor: Editor, from: number, to: number): void {
  if (from >= Math.min(to, editor.line.length)) return;
  splice(editor, from, to, '');
  editor._refreshLine();
}

function kill(editor: Editor, from: number, to: number): void {
  const { kills } = editor[kMemory];
  const text = editor.line.slice(from, to);
  if (text !== '' && text !== kills[0] && kills.unshift(text) > MOST_KILLS) kills.pop();
  splice(editor, from, to, '');
  editor._refreshLine();
}

function recall(editor: Editor, direction: 1 | -1): void {
  const { history, line } = editor;
  const search = editor[kMemory].search ?? '';
  let index = editor.historyIndex + direction;
  while (index in history && (!history[index].startsWith(search) || history[index] === line)) index += direction;
  splice(editor, 0, line.length, history[index] ?? search);
  editor.historyIndex = index;
  editor._refreshLine();
}

function applyCompletions(editor: Editor, [candidates, completed]: Completions, lists: boolean): void {
  const prefix = commonPrefix(candidates.filter((word) => word !== ''));
  if (prefix.startsWith(completed) && prefix.length > completed.length) {
    editor._insertString(prefix.slice(completed.length));
  } else if (!completed.startsWith(prefix)) {
    splice(editor, editor.cursor - completed.length, editor.cursor, prefix);
    editor._refreshLine();
  } else if (lists) {
    editor._writeToOutput(completionGrid(candidates, editor.columns));
    editor.prevRows = 0;
    editor._refreshLine();
  }
}

export function stepCursor(editor: Editor, direction: 1 | -1): void {
  editor._moveCursor(direction > 0 ? lengthAt(editor.line, editor.cursor) : -lengthBefore(editor.line, editor.cursor));
}

/** Moves to the line above or below in an entry that has several, or else through the history. */
export function stepRow(editor: Editor, direction: 1 | -1): void {
  const { line, cursor } = editor;
  const rows = line.split('\n');
  const above = line.slice(0, cursor).split('\n');
  const target = above.length - 1 + direction;
  if (target in rows) {
    const start = rows.slice(0, target).reduce((offset, row) => offset + row.length + 1, 0);
    editor._moveCursor(start + Math.min(rows[target].length, (above.at(-1) as string).length) - cursor);
  } else if (direction < 0) {
    editor._historyPrev();
  } else {
    editor._historyNext();
  }
}

export function yank(editor: Editor): void {
  const memory = editor[kMemory];
  if (memory.kills.length === 0) return;
  memory.yanked = 0;
  editor._insertString(memory.kills[0]);
}

/** Swaps the text that was just pasted for an older cut. */
export function yankOlder(editor: Editor): void {
  const memory = editor[kMemory];
  const { kills, yanked } = memory;
  if (yanked === undefined || kills.length < 2) return;
  memory.yanked = (yanked + 1) % kills.length;
  splice(editor, editor.cursor - kills[yanked].length, editor.cursor, kills[memory.yanked]);
  editor._refreshLine();
}

export function revert(editor: Editor, from: 'undo' | 'redo'): void {
  const revision = editor[kMemory][from].pop();
  if (revision === undefined) return;
  editor[kMemory][from === 'undo' ? 'redo' : 'undo'].push({ line: editor.line, cursor: editor.cursor });
  Object.assign(editor, revision);
  editor._refreshLine();
}
