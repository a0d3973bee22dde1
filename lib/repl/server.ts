// The read-eval-print loop.
import { AsyncLocalStorage } from '../async/storage.ts';
import { defineError } from '../core/errors.ts';
import { validateFunction } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { process } from '../process/process.ts';
import { captureMethods, raiseUncaught } from '../process/uncaught.ts';
import { warnPendingDeprecation } from '../process/warnings.ts';
import { CONTINUATION, type Completer, type Completions } from '../readline/editor.ts';
import { Interface, type InterfaceOptions } from '../readline/interface.ts';
import type { Key } from '../readline/keys.ts';
import { wantsColor } from '../util/colors.ts';
import { type InspectOptions, inspect } from '../util/inspect.ts';
import { isNativeError } from '../util/types.ts';
import { builtInCommands, type Command } from './commands.ts';
import { completionsFor } from './completion.ts';
import { makeContext } from './context.ts';
import { tidyError, uncaughtText } from './errors.ts';
import { type Evaluate, Evaluator, FalsyThrow, REPL_MODE_SLOPPY, Recoverable } from './evaluate.ts';
import { keepHistory } from './history.ts';
import { Preview } from './preview.ts';
import { HistorySearch } from './search.ts';

export interface ReplOptions extends Partial<InterfaceOptions> {
  socket?: InterfaceOptions['input'] & InterfaceOptions['output'];
  eval?: Evaluate;
  writer?: (value: unknown) => string;
  handleError?: (error: unknown) => 'print' | 'ignore' | 'unhandled';
  preview?: boolean;
  useColors?: boolean;
  useGlobal?: boolean;
  ignoreUndefined?: boolean;
  replMode?: symbol;
  breakEvalOnSigint?: boolean;
  /** Set for the REPL that is the whole program. */
  [kStandalone]?: boolean;
}

interface HistoryOptions {
  filePath?: string;
  size?: number;
  removeHistoryDuplicates?: boolean;
  onHistoryFileLoaded?: (error: null, server: REPLServer) => void;
}

export const kStandalone = Symbol('standalone');

const ERR_INVALID_REPL_EVAL_CONFIG = defineError(
  'ERR_INVALID_REPL_EVAL_CONFIG',
  TypeError,
  'Cannot specify both "breakEvalOnSigint" and "eval" for REPL',
);

const ERR_INVALID_REPL_INPUT = defineError(
  'ERR_INVALID_REPL_INPUT',
  TypeError,
  'Listeners for `uncaughtException` cannot be used in the REPL',
);

const STREAMS_DEPRECATED =
  'repl.inputStream and repl.outputStream are deprecated. Use repl.input and repl.output instead';
const DEFAULT_WIDTH = 80;
const COMMAND = /^\.([^\s.\d]\S*)\s*(.*)$/;

export const writer = Object.assign((value: unknown): string => inspect(value, writer.options), {
  options: { ...Reflect.get(inspect, 'defaultOptions'), showProxy: true } as InspectOptions,
});

/** The REPL whose code started the work that is running. */
const owners = new AsyncLocalStorage<REPLServer | undefined>();
let standalone: REPLServer | undefined;
let inputCount = 0;
let catchesErrors = false;

function catchError(error: unknown): boolean {
  const server = owners.getStore() ?? standalone;
  return server !== undefined && server._handleError(error) !== 'unhandled';
}

/** Code at an embedded prompt must not take over the host program's errors. */
function refuseErrorListener(event: unknown): void {
  const server = owners.getStore();
  if (event === 'uncaughtException' && server !== undefined && server !== standalone) throw ERR_INVALID_REPL_INPUT();
}

function startCatchingErrors(): void {
  catchesErrors = true;
  captureMethods.addUncaughtExceptionCaptureCallback(catchError);
  process.prependListener('newListener', refuseErrorListener);
}

function interfaceOptions(options: ReplOptions): InterfaceOptions {
  if (options.breakEvalOnSigint && options.eval) throw ERR_INVALID_REPL_EVAL_CONFIG();
  const { socket, input = socket ?? process.stdin, output = socket ?? process.stdout } = options;
  return { ...options, input, output } as InterfaceOptions;
}

export class REPLServer extends Interface {
  declare _initialPrompt: string;
  readonly useGlobal: boolean;
  readonly useColors: boolean;
  readonly breakEvalOnSigint: boolean;
  readonly commands: Record<string, Command>;
  ignoreUndefined: boolean;
  replMode: symbol;
  eval: Evaluate;
  writer: (value: unknown) => string;
  context: object;
  editorMode = false;
  last: unknown;
  lastError: unknown;
  underscoreAssigned = false;
  underscoreErrAssigned = false;
  /** What has been run, for `.save`. */
  lines: string[] = [];

  readonly #evaluator = new Evaluator(this);
  readonly #preview: Preview | undefined;
  readonly #handleError: ReplOptions['handleError'];
  /** The lines of an entry that is not yet whole. */
  #unfinished: string[] = [];
  /** What arrived while an `await` was pending. */
  readonly #deferred: (() => void)[] = [];
  #search: HistorySearch | undefined;
  #lastCode = '';
  #wasInterrupted = false;

  constructor(
    given?: string | ReplOptions,
    socket?: ReplOptions['socket'],
    evaluate?: Evaluate,
    useGlobal?: boolean,
    ignoreUndefined?: boolean,
    replMode?: symbol,
  ) {
    const options =
      typeof given === 'object' && given !== null
        ? given
        : { prompt: given, socket, eval: evaluate, useGlobal, ignoreUndefined, replMode };
    super(interfaceOptions(options));
    this.useGlobal = Boolean(options.useGlobal);
    this.useColors = options.useColors ?? (this.terminal && wantsColor(this.output ?? undefined));
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    this.eval = options.eval ?? ((code, _context, file, done) => this.#evaluator.evaluate(code, file, done));
    this.writer = options.writer ?? writer;
    this.completer ??= (line, done) => done(null, this.#completions(line));
    this.commands = builtInCommands(this);
    this.context = this.createContext();
    this.#handleError = options.handleError;
    const previews = this.terminal && process.env.TERM !== 'dumb' && (options.preview ?? options.eval === undefined);
    this.#preview = previews ? new Preview(this) : undefined;
    if (this.writer === writer) writer.options.colors = this.useColors;
    if (options[kStandalone]) standalone = this;
    if (!catchesErrors) startCatchingErrors();

    this.on('line', (line: string) => this.#whenFree(() => this.#onLine(line ?? '')));
    this.on('SIGINT', () => this.#onInterrupt());
    this.on('SIGCONT', () => this.displayPrompt(true));
    this.once('close', () => this.#whenFree(() => this.emit('exit')));
    this.displayPrompt();
  }

  get inputStream() {
    warnPendingDeprecation(STREAMS_DEPRECATED, 'DEP0141');
    return this.input;
  }

  get outputStream() {
    warnPendingDeprecation(STREAMS_DEPRECATED, 'DEP0141');
    return this.output;
  }

  say(text: string): void {
    this.output?.write(`${text}\n`);
  }

  override setPrompt(prompt: string): void {
    this._initialPrompt = prompt;
    super.setPrompt(prompt);
  }

  displayPrompt(preserveCursor?: boolean): void {
    if (this.closed) return;
    const continuation = this.#unfinished.length > 0 ? CONTINUATION : this._initialPrompt;
    this._prompt = this.editorMode ? '' : continuation;
    this.prompt(preserveCursor);
  }

  clearBufferedCommand(): void {
    this.#unfinished = [];
  }

  createContext(): object {
    return makeContext(this);
  }

  resetContext(): void {
    this.context = this.createContext();
    this.lines = [];
    this.#evaluator.lexicalNames.clear();
    this.emit('reset', this.context);
  }

  defineCommand(keyword: string, command: Command | Command['action']): void {
    if (typeof command !== 'function') validateFunction(command?.action, 'cmd.action');
    this.commands[keyword] = typeof command === 'function' ? { action: command } : command;
  }

  setupHistory(given: string | HistoryOptions = {}, callback?: HistoryOptions['onHistoryFileLoaded']): void {
    const {
      filePath,
      size,
      removeHistoryDuplicates,
      onHistoryFileLoaded = callback,
    } = typeof given === 'string' ? ({ filePath: given } as HistoryOptions) : given;
    this.historySize = size ?? this.historySize;
    this.removeHistoryDuplicates = removeHistoryDuplicates ?? this.removeHistoryDuplicates;
    keepHistory(this, filePath);
    if (onHistoryFileLoaded !== undefined) nextTick(onHistoryFileLoaded, null, this);
  }

  complete(...args: Parameters<Completer>): void {
    this.completer?.(...args);
  }

  #completions(line: string): Completions {
    return completionsFor(this, line, this.#evaluator.lexicalNames);
  }

  #whenFree(action: () => void): void {
    if (this.#evaluator.interrupt === undefined) action();
    else this.#deferred.push(action);
  }

  #onLine(line: string): void {
    this.#wasInterrupted = false;
    const [, keyword, argument] = COMMAND.exec(line.trim()) ?? [];
    if (this.editorMode) {
      this.#unfinished.push(line);
    } else if (keyword in this.commands) {
      this.commands[keyword].action.call(this, argument);
    } else if (keyword !== undefined && this.#unfinished.length === 0) {
      this.say('Invalid REPL keyword');
      this.displayPrompt();
    } else {
      this.submit(line);
    }
  }

  /** Runs `line`, after the lines that were waiting for it. */
  submit(line: string): void {
    const lines = [...this.#unfinished, line];
    this.#lastCode = lines.join('\n');
    const done = (...outcome: unknown[]): void => {
      this.#onEvaluated(lines, outcome);
      while (this.#deferred.length > 0 && this.#evaluator.interrupt === undefined) this.#deferred.shift()?.();
    };
    owners.run(this, () => {
      try {
        this.eval(`${this.#lastCode}\n`, this.context, `REPL${++inputCount}`, done);
      } catch (error) {
        done(error);
      }
    });
  }

  #onEvaluated(lines: string[], outcome: unknown[]): void {
    const [error, result] = outcome;
    this.#unfinished = error instanceof Recoverable ? lines : [];
    if (!(error instanceof Recoverable)) this.#remember(lines);
    if (error && /^\s*npm /.test(lines[0])) {
      this.clearBufferedCommand();
      this.say('npm should be run outside of the Node.js REPL, in your normal shell.\n(Press Ctrl+D to exit.)');
    } else if (error && !(error instanceof Recoverable)) {
      const thrown = error instanceof FalsyThrow ? error.value : error;
      if (this._handleError(thrown) === 'unhandled') owners.exit(() => nextTick(raiseUncaught, thrown));
      return;
    } else if (!error && outcome.length > 1 && (result !== undefined || !this.ignoreUndefined)) {
      if (!this.underscoreAssigned) this.last = result;
      this.say(this.writer(result));
    }
    this.displayPrompt();
  }

  /** The lines of one entry are recalled together. */
  #remember(lines: string[]): void {
    this.lines.push(...lines);
    const typed = lines.filter((line, i) => line.trim() !== '' && line !== lines[i - 1]).reverse();
    if (lines.length === 1 || typed.some((line, i) => line !== this.history[i])) return;
    this.history.splice(0, typed.length, lines.join('\n'));
    this.emit('history', this.history);
  }

  _handleError(error: unknown): string {
    const verdict = this.#handleError?.(error) ?? 'print';
    if (verdict === 'unhandled') return verdict;
    const isHeard = verdict === 'print' && this === standalone && process.emit('uncaughtException', error);
    if (verdict === 'print' && !isHeard) {
      tidyError(error, this.#lastCode);
      if (!this.underscoreErrAssigned) this.lastError = error;
      this.output?.write(
        uncaughtText(this.writer(error), isNativeError(error), writer.options.breakLength ?? DEFAULT_WIDTH),
      );
    }
    this.clearBufferedCommand();
    this.displayPrompt(true);
    return verdict;
  }

  #onInterrupt(): void {
    if (this.#evaluator.interrupt !== undefined) {
      this.#deferred.length = 0;
      this.#evaluator.interrupt();
      return;
    }
    const isIdle = this.line === '' && this.#unfinished.length === 0 && !this.editorMode;
    this.clearLine();
    if (isIdle && this.#wasInterrupted) {
      this.close();
      return;
    }
    if (isIdle) this.say('(To exit, press Ctrl+C again or Ctrl+D or type .exit)');
    this.#wasInterrupted = isIdle;
    this.editorMode = false;
    this.clearBufferedCommand();
    this.displayPrompt();
  }

  #finishEditing(): void {
    const { line } = this;
    this.editorMode = false;
    this.clearLine();
    this.submit(line);
  }

  override _ttyWrite(text: unknown, key: Key = {}): void {
    const chord = key.ctrl ? `ctrl+${key.name}` : key.name;
    if (this.#evaluator.interrupt !== undefined && chord !== 'ctrl+c') {
      this.#deferred.push(() => this.closed || this._ttyWrite(text, key));
      return;
    }
    const suffix = this.#preview?.suffix;
    this.#preview?.hide();
    if (chord === 'ctrl+r' || chord === 'ctrl+s') this.#search ??= new HistorySearch(this);
    const step = this.#search?.handle(text, key) ?? 'pass';
    if (step !== 'continue') this.#search = undefined;
    if (step !== 'pass') return;

    if (suffix && (chord === 'right' || chord === 'end' || chord === 'return')) this._insertString(suffix);
    if (this.editorMode && chord === 'ctrl+d' && this.cursor === this.line.length) this.#finishEditing();
    else super._ttyWrite(text, key);
    const isTyping = this.isCompletionEnabled && !this.closed && !this.editorMode && this.#unfinished.length === 0;
    if (isTyping && chord !== 'escape') this.#preview?.show();
  }
}
