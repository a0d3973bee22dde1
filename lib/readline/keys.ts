// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminals speak in control characters
// Turns what a terminal sends into 'keypress' events.
import { StringDecoder } from '../buffer/string-decoder.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';

export interface Key {
  sequence?: string;
  name?: string;
  ctrl?: boolean;
  meta?: boolean;
  shift?: boolean;
  code?: string;
}

interface KeyReader {
  escapeCodeTimeout?: number;
  /** False while the keys are part of a paste. */
  isCompletionEnabled?: boolean;
  _sawKeyPress?: boolean;
}

export const ESCAPE_TIMEOUT = 500;

const ESCAPE = '\x1b';
const UNFINISHED = /^\x1b\x1b?(?:O\d?|\[\[?\d{0,3}(?:;\d?)?)?$/;
const SEQUENCE = /^\x1b\x1b?(O|\[\[?)(.+)$/s;
const NUMBERED_KEY = /^(\d{1,3})(?:;(\d))?([~^$])$/;
const LETTERED_KEY = /^(?:(?:\d;)?(\d))?([A-Za-z])$/;
const CHARACTER_NAMES: Record<string, string | undefined> = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  [ESCAPE]: 'escape',
  ' ': 'space',
};

/** What xterm, rxvt, PuTTY and the Linux console send, by its code without modifiers. */
function knownCodes(): Map<string, Key> {
  const codes = new Map<string, Key>([['[Z', { name: 'tab', shift: true }]]);
  const lettered = {
    A: 'up',
    B: 'down',
    C: 'right',
    D: 'left',
    E: 'clear',
    F: 'end',
    H: 'home',
    P: 'f1',
    Q: 'f2',
    R: 'f3',
    S: 'f4',
  };
  for (const [letter, name] of Object.entries(lettered)) {
    codes.set(`[${letter}`, { name }).set(`O${letter}`, { name });
    if (letter <= 'E')
      codes
        .set(`[${letter.toLowerCase()}`, { name, shift: true })
        .set(`O${letter.toLowerCase()}`, { name, ctrl: true });
  }
  for (const [i, name] of ['home', 'insert', 'delete', 'end', 'pageup', 'pagedown', 'home', 'end'].entries()) {
    codes.set(`[${i + 1}~`, { name }).set(`[[${i + 1}~`, { name });
    codes.set(`[${i + 1}$`, { name, shift: true }).set(`[${i + 1}^`, { name, ctrl: true });
  }
  for (const [i, number] of [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].entries())
    codes.set(`[${number}~`, { name: `f${i + 1}` });
  for (const [i, letter] of [...'ABCDE'].entries()) codes.set(`[[${letter}`, { name: `f${i + 1}` });
  return codes.set('[200~', { name: 'paste-start' }).set('[201~', { name: 'paste-end' });
}
const CODES = knownCodes();

function sequenceKey(lead: string, body: string): Key {
  const [, number, numberModifier, mark] = NUMBERED_KEY.exec(body) ?? [];
  const [, letterModifier, letter] = LETTERED_KEY.exec(body) ?? [];
  const code = lead + (letter ?? (number === undefined ? body : number + mark));
  const held = Number(numberModifier ?? letterModifier ?? 1) - 1;
  return {
    name: 'undefined',
    ctrl: (held & 4) !== 0,
    meta: (held & 10) !== 0,
    shift: (held & 1) !== 0,
    code,
    ...CODES.get(code),
  };
}

function characterKey(character: string, meta: boolean): Key {
  const name = CHARACTER_NAMES[character];
  if (name !== undefined) return { name, meta };
  if (!meta && character <= '\x1a') return { name: String.fromCharCode(character.charCodeAt(0) + 0x60), ctrl: true };
  return /^[a-z\d]$/i.test(character)
    ? { name: character.toLowerCase(), meta, shift: /[A-Z]/.test(character) }
    : { meta };
}

function keyOf(sequence: string): Key {
  const [, lead, body] = SEQUENCE.exec(sequence) ?? [];
  const key =
    lead === undefined
      ? characterKey(sequence.replace(/^\x1b{1,2}(?=.)/s, ''), sequence[0] === ESCAPE)
      : sequenceKey(lead, body);
  return { sequence, name: undefined, ctrl: false, meta: false, shift: false, ...key };
}

const decoded = new WeakSet<object>();

export function emitKeypressEvents(stream: EventEmitter, reader: KeyReader = {}): void {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder('utf8');
  let pending = '';
  let timer: unknown;

  function emitPending(): void {
    const sequence = pending;
    pending = '';
    stream.emit('keypress', sequence[0] === ESCAPE ? undefined : sequence, keyOf(sequence));
  }

  function onData(chunk: string | Uint8Array): void {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData).on('newListener', onNewListener);
      return;
    }
    const characters = [...decoder.write(chunk)];
    if (characters.length === 0) return;
    clearTimeout(timer);
    reader._sawKeyPress = characters.length === 1;
    for (const [i, character] of characters.entries()) {
      reader.isCompletionEnabled = i === characters.length - 1;
      pending += character;
      if (!UNFINISHED.test(pending)) emitPending();
    }
    // The Escape key sends the byte that starts every sequence. Only a pause tells them apart.
    if (pending.endsWith(ESCAPE)) timer = setTimeout(emitPending, reader.escapeCodeTimeout ?? ESCAPE_TIMEOUT);
  }

  function onNewListener(event: unknown): void {
    if (event === 'keypress') stream.on('data', onData).removeListener('newListener', onNewListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onNewListener);
}
