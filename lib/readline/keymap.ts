// What each key does.
import { AbortError } from '../core/errors.ts';
import { process } from '../process/process.ts';
import { clearScreenDown, cursorTo } from './cursor.ts';
import { kMemory, revert, stepCursor, stepRow, yank, yankOlder } from './editor.ts';
import type { LineReader } from './interface.ts';
import type { Key } from './keys.ts';
import { kSplitter } from './lines.ts';

type Action = (reader: LineReader) => unknown;

/** Set while a question's promise is pending. */
export const kAbandonQuestion = Symbol('abandonQuestion');

function quit(reader: LineReader, keys: string): void {
  reader.close();
  reader[kAbandonQuestion]?.(new AbortError(`Aborted with ${keys}`));
}

function suspend(reader: LineReader): void {
  process.once('SIGCONT', () => {
    if (!reader.paused) {
      reader.pause();
      reader.emit('SIGCONT');
    }
    reader._setRawMode(true);
    reader._refreshLine();
  });
  reader._setRawMode(false);
  process.kill(process.pid, 'SIGTSTP');
}

function clearScreen(reader: LineReader): void {
  cursorTo(reader.output, 0, 0);
  clearScreenDown(reader.output);
  reader._refreshLine();
}

function endLine(reader: LineReader, ending: '\r' | '\n'): void {
  if (reader[kSplitter].endsLine(ending, reader.crlfDelay)) reader._line();
}

const interrupt: Action = (reader) => reader.emit('SIGINT') || quit(reader, 'Ctrl+C');

const BINDINGS: [keys: string, action: Action][] = [
  ['return', (reader) => endLine(reader, '\r')],
  ['enter', (reader) => endLine(reader, '\n')],
  ['left ctrl+b', (reader) => stepCursor(reader, -1)],
  ['right ctrl+f', (reader) => stepCursor(reader, 1)],
  ['home ctrl+a', (reader) => reader._moveCursor(Number.NEGATIVE_INFINITY)],
  ['end ctrl+e', (reader) => reader._moveCursor(Number.POSITIVE_INFINITY)],
  ['ctrl+left meta+b', (reader) => reader._wordLeft()],
  ['ctrl+right meta+f', (reader) => reader._wordRight()],
  ['up', (reader) => stepRow(reader, -1)],
  ['down', (reader) => stepRow(reader, 1)],
  ['ctrl+p', (reader) => reader._historyPrev()],
  ['ctrl+n', (reader) => reader._historyNext()],
  ['backspace ctrl+h', (reader) => reader._deleteLeft()],
  ['delete', (reader) => reader._deleteRight()],
  ['ctrl+w ctrl+backspace meta+backspace', (reader) => reader._deleteWordLeft()],
  ['ctrl+delete meta+d meta+delete', (reader) => reader._deleteWordRight()],
  ['ctrl+u ctrl+shift+backspace', (reader) => reader._deleteLineLeft()],
  ['ctrl+k ctrl+shift+delete', (reader) => reader._deleteLineRight()],
  ['ctrl+y', yank],
  ['meta+y', yankOlder],
  ['\x1f', (reader) => revert(reader, 'undo')],
  ['\x1e', (reader) => revert(reader, 'redo')],
  ['ctrl+l', clearScreen],
  ['ctrl+c', interrupt],
  ['ctrl+d', (reader) => (reader.line === '' ? quit(reader, 'Ctrl+D') : reader._deleteRight())],
  ['ctrl+z', (reader) => reader.emit('SIGTSTP') || suspend(reader)],
];
const ACTIONS = new Map(BINDINGS.flatMap(([keys, action]) => keys.split(' ').map((chord) => [chord, action])));
const DUMB_CHORDS = ['return', 'enter', 'ctrl+c', 'ctrl+d'];

function chordOf({ name, sequence, ctrl, meta, shift }: Key): string {
  if (ctrl) return `ctrl+${shift ? 'shift+' : ''}${name}`;
  return meta ? `meta+${name}` : (name ?? sequence ?? '');
}

function type(reader: LineReader, text: string): void {
  for (const [i, part] of text.split(/\r\n|[\n\r\u2028\u2029]/).entries()) {
    if (i > 0) reader._line();
    if (part !== '') reader._insertString(part);
  }
}

export function handleKey(reader: LineReader, text: unknown, key: Key): void {
  const memory = reader[kMemory];
  const chord = chordOf(key);
  const { previousKey } = memory;
  memory.previousKey = chord;
  if (chord !== 'meta+y') memory.yanked = undefined;
  if ((chord === 'up' || chord === 'down') && !key.shift) {
    memory.search ??= reader.line.includes('\n') ? '' : reader.line.slice(0, reader.cursor);
  } else if (memory.search !== undefined) {
    memory.search = undefined;
    if (reader.historyIndex === reader.history.length) reader.historyIndex = -1;
  }
  if (chord !== 'enter') reader[kSplitter].forgetReturn();

  // A dumb terminal cannot redraw, so its line cannot be edited.
  const isDumb = process.env.TERM === 'dumb';
  const action = isDumb && !DUMB_CHORDS.includes(chord) ? undefined : ACTIONS.get(chord);
  if (action !== undefined) action(reader);
  else if (chord === 'tab' && reader.completer && reader.isCompletionEnabled && !isDumb)
    reader._tabComplete(previousKey === 'tab');
  else if (!key.ctrl && !key.meta && key.name !== 'escape' && typeof text === 'string') type(reader, text);
}
