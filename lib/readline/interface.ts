// Reads lines from a stream, or from a person at a terminal.
import { AbortError, defineError, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { kPromisify } from '../core/properties.ts';
import { validateAbortSignal, validateArray, validateNumber, validateUint32 } from '../core/validate.ts';
import { type AbortSignal, onAbort } from '../events/abort.ts';
import { EventEmitter, emitFound } from '../events/emitter.ts';
import { iterateEvents } from '../events/once.ts';
import { nextTick } from '../loop/ticks.ts';
import { process } from '../process/process.ts';
import { type Completer, type Completions, Editor, type Input, kMemory, Memory, type Output } from './editor.ts';
import { handleKey, kAbandonQuestion } from './keymap.ts';
import { ESCAPE_TIMEOUT, emitKeypressEvents, type Key } from './keys.ts';
import { kSplitter, LineSplitter } from './lines.ts';

export interface InterfaceOptions {
  input: Input;
  output?: Output | null;
  completer?: unknown;
  terminal?: boolean;
  prompt?: string;
  history?: string[];
  historySize?: number;
  removeHistoryDuplicates?: boolean;
  crlfDelay?: number;
  escapeCodeTimeout?: number;
  tabSize?: number;
  signal?: AbortSignal;
}

type Arguments = [inputOrOptions: Input | InterfaceOptions, output?: Output, completer?: unknown, terminal?: boolean];
type Answer = (line: string) => void;
type QuestionOptions = { signal?: AbortSignal } | null;

const ERR_USE_AFTER_CLOSE = defineError('ERR_USE_AFTER_CLOSE', Error, 'readline was closed');

const LEAST_CRLF_DELAY = 100;
const MOST_QUEUED_LINES = 1024;
const kLines = Symbol('lines');

function readOptions([first, output, completer, terminal]: Arguments): InterfaceOptions {
  const options = (first as InterfaceOptions)?.input
    ? (first as InterfaceOptions)
    : { input: first as Input, output, completer, terminal };
  const {
    history = [],
    historySize = 30,
    tabSize = 8,
    escapeCodeTimeout = ESCAPE_TIMEOUT,
    signal,
  }: Partial<InterfaceOptions> = options;
  if (options.completer !== undefined && typeof options.completer !== 'function')
    throw ERR_INVALID_ARG_VALUE('completer', options.completer);
  if (!Number.isFinite(escapeCodeTimeout)) throw ERR_INVALID_ARG_VALUE('input.escapeCodeTimeout', escapeCodeTimeout);
  validateUint32(tabSize, 'tabSize', 1);
  validateArray(history, 'history');
  validateNumber(historySize, 'historySize', 0);
  validateAbortSignal(signal, 'options.signal');
  return { ...options, history, historySize, tabSize, escapeCodeTimeout };
}

function listen(reader: LineReader): void {
  const { input, output, terminal } = reader;
  const onEnd = (): void => {
    const rest = terminal ? reader.line : reader[kSplitter].finish();
    if (rest !== '') reader._onLine(rest);
    reader.close();
  };
  const listeners: [EventEmitter | null | undefined, string, (...args: never[]) => unknown][] = [
    [input, 'error', (error: unknown) => reader.emit('error', error)],
    [input, 'end', onEnd],
  ];
  if (terminal) {
    emitKeypressEvents(input, reader);
    listeners.push(
      [input, 'keypress', (text: string, key: Key) => reader._ttyWrite(text, key)],
      [output, 'resize', () => reader._refreshLine()],
    );
  } else {
    listeners.push([input, 'data', (chunk: Uint8Array) => reader._normalWrite(chunk)]);
  }
  for (const [source, event, listener] of listeners) source?.on(event, listener);
  reader.once('close', () => {
    for (const [source, event, listener] of listeners) source?.removeListener(event, listener);
  });
  if (terminal) reader._setRawMode(true);
  input.resume();
}

function initReader(self: LineReader, args: Arguments): void {
  const options = readOptions(args);
  const { input, output, completer, prompt = '> ', history, historySize, tabSize, escapeCodeTimeout, signal } = options;
  EventEmitter.call(self);
  Object.assign(self, { input, output, completer, history, historySize, tabSize, escapeCodeTimeout });
  self.terminal = Boolean(options.terminal ?? output?.isTTY);
  self.crlfDelay = Math.max(options.crlfDelay || 0, LEAST_CRLF_DELAY);
  self.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates);
  self.isCompletionEnabled = true;
  self.historyIndex = -1;
  self.line = '';
  self.cursor = 0;
  self._questionCallback = null;
  self[kMemory] = new Memory();
  self[kSplitter] = new LineSplitter();
  self.setPrompt(prompt);
  listen(self);
  if (signal?.aborted) nextTick(() => self.close());
  else if (signal)
    self.once(
      'close',
      onAbort(signal, () => self.close()),
    );
}

/** What the callback and promise interfaces share. */
export class LineReader extends Editor {
  declare terminal: boolean;
  declare crlfDelay: number;
  declare paused: boolean | undefined;
  declare closed: boolean | undefined;
  declare _oldPrompt: string;
  declare _sawKeyPress: boolean;
  declare _questionCallback: Answer | null;
  declare [kAbandonQuestion]: ((reason: Error) => void) | undefined;
  declare [kSplitter]: LineSplitter;
  declare [kLines]: AsyncIterableIterator<string> | undefined;

  setPrompt(prompt: string): void {
    this._prompt = prompt;
  }

  getPrompt(): string {
    return this._prompt;
  }

  prompt(preserveCursor?: boolean): void {
    if (this.paused) this.resume();
    if (!this.terminal || process.env.TERM === 'dumb') {
      this._writeToOutput(this._prompt);
      return;
    }
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  }

  pause(): this | undefined {
    if (this.closed) throw ERR_USE_AFTER_CLOSE();
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  }

  resume(): this | undefined {
    if (this.closed) throw ERR_USE_AFTER_CLOSE();
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  }

  write(data: string | Uint8Array | null | undefined, key?: Key): void {
    if (this.closed) throw ERR_USE_AFTER_CLOSE();
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  }

  _ttyWrite(text: unknown, key?: Key): void {
    handleKey(this, text, key ?? {});
  }

  _normalWrite(chunk: string | Uint8Array | null | undefined): void {
    if (chunk !== undefined) this[kSplitter].feed(chunk as string, this);
  }

  _onLine(line: string): void {
    const answer = this._questionCallback;
    if (!answer) {
      emitFound(this, this._events.line, 'line', line);
      return;
    }
    endQuestion(this);
    answer(line);
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<string> {
    this[kLines] ??= iterateEvents(
      this,
      'line',
      { close: ['close'], highWaterMark: MOST_QUEUED_LINES },
      (line: string) => line,
    );
    return this[kLines];
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

function endQuestion(reader: LineReader): void {
  reader._questionCallback = null;
  reader.setPrompt(reader._oldPrompt);
}

function ask(
  reader: LineReader,
  query: string,
  signal: AbortSignal | undefined,
  answer: Answer,
  onAborted?: () => void,
): void {
  if (reader.closed) throw ERR_USE_AFTER_CLOSE();
  if (!reader._questionCallback) {
    const cancel = (): void => {
      if (reader._questionCallback) {
        endQuestion(reader);
        reader.clearLine();
      }
      onAborted?.();
    };
    const stopListening = signal && onAbort(signal, cancel);
    reader._oldPrompt = reader._prompt;
    reader.setPrompt(query);
    reader._questionCallback = (line) => {
      stopListening?.();
      answer(line);
    };
  }
  reader.prompt();
}

function askForPromise(this: LineReader, query: string, options?: QuestionOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    const abort = (): void => reject(new AbortError(undefined, { cause: signal?.reason }));
    validateAbortSignal(signal, 'options.signal');
    if (signal?.aborted) return abort();
    this[kAbandonQuestion] = reject;
    ask(this, query, signal, resolve, abort);
  });
}

function withCallback(completer: (line: string) => Completions | Promise<Completions>): Completer {
  return (line, done) => {
    try {
      Promise.resolve(completer(line)).then((result) => done(null, result), done);
    } catch (error) {
      done(error);
    }
  };
}

export const Interface = legacyConstructor(
  class Interface extends LineReader {
    static override construct(self: Interface, ...args: Arguments): void {
      initReader(self, args);
      const given = self.completer as ((line: string) => Completions) | undefined;
      if (given !== undefined && given.length !== 2) self.completer = (line, done) => done(null, given(line));
    }

    question(query: string, options: QuestionOptions | Answer, callback?: Answer): void {
      const answer = typeof options === 'function' ? options : callback;
      const signal = typeof options === 'object' ? options?.signal : undefined;
      validateAbortSignal(signal, 'options.signal');
      if (typeof answer === 'function' && !signal?.aborted) ask(this, query, signal, answer);
    }
  },
);
Reflect.set(
  Interface.prototype.question,
  kPromisify,
  function question(this: LineReader, query: string, options?: QuestionOptions) {
    return askForPromise.call(this, query, options);
  },
);

export const PromiseInterface = legacyConstructor(
  class Interface extends LineReader {
    static override construct(self: Interface, ...args: Arguments): void {
      initReader(self, args);
      const given = self.completer as ((line: string) => Completions | Promise<Completions>) | undefined;
      if (given !== undefined) self.completer = withCallback(given);
    }

    question(query: string, options?: QuestionOptions): Promise<string> {
      return askForPromise.call(this, query, options);
    }
  },
);
