// Where a console's text goes.
import { load } from 'eddy:library';
import { descriptorKind, writeWithoutWaiting } from 'native:descriptor';
import { writeStandard } from 'native:process';
import type { EventEmitter } from '../events/emitter.ts';
import { process } from '../process/process.ts';
import type { MaybeTerminal } from '../util/colors.ts';
import { isMainThread } from '../worker/identity.ts';

export interface Sink extends EventEmitter, MaybeTerminal {
  write(text: string | Uint8Array, done?: (error?: Error | null) => void): unknown;
  _writableState?: { errorEmitted: boolean };
}

function ignore(): void {}

export class Output {
  readonly #ignoresErrors: boolean;
  #stream: Sink | undefined;

  constructor(stream: Sink | undefined, ignoresErrors: boolean) {
    this.#stream = stream;
    this.#ignoresErrors = ignoresErrors;
  }

  get stream(): Sink {
    return this.#stream as Sink;
  }

  set stream(stream: Sink) {
    this.#stream = stream;
  }

  wantsColor(): boolean {
    return load('util/colors').wantsColor(this.stream);
  }

  /** A failure is reported to this callback first, and then as an event that must find a listener. */
  readonly #afterWrite = (error?: Error | null): void => {
    const { stream } = this;
    if (error && !stream._writableState?.errorEmitted && stream.listenerCount('error') === 0)
      stream.once('error', ignore);
  };

  write(text: string | Uint8Array): void {
    const { stream } = this;
    if (!this.#ignoresErrors) {
      stream.write(text);
      return;
    }
    try {
      stream.write(text, this.#afterWrite);
    } catch (error) {
      if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded') throw error;
    }
  }
}

type StandardName = 'stdout' | 'stderr';

/** Which of `process.stdout` and `process.stderr` exist as streams. Their getters say so here. */
export const opened = { stdout: false, stderr: false };

const getterOf = (name: StandardName): unknown => Object.getOwnPropertyDescriptor(process, name)?.get;

/**
 * Until the program asks for `process.stdout`, nothing can watch or patch it. So a file or a pipe
 * is written at once, which spares most programs from loading streams at all.
 */
export class StandardOutput extends Output {
  readonly #name: StandardName;
  readonly #descriptor: number;
  #ownGetter: unknown;
  #mayWriteDirectly = false;
  #mayFill = false;
  #isChecked = false;

  constructor(name: StandardName, descriptor: number) {
    super(undefined, true);
    this.#name = name;
    this.#descriptor = descriptor;
  }

  /** Call before the program runs. */
  start(): void {
    this.#ownGetter = getterOf(this.#name);
  }

  override get stream(): Sink {
    if (super.stream === undefined) this.stream = Reflect.get(process, this.#name);
    return super.stream;
  }

  override set stream(stream: Sink) {
    this.#isChecked = true;
    this.#mayWriteDirectly = false;
    super.stream = stream;
  }

  #isDirect(): boolean {
    if (!this.#isChecked) {
      this.#isChecked = true;
      const kind = descriptorKind(this.#descriptor);
      this.#mayFill = kind === 'PIPE' || kind === 'TCP';
      const isPlain = kind !== 'TTY' && process.env.FORCE_COLOR === undefined;
      this.#mayWriteDirectly = isPlain && isMainThread() && getterOf(this.#name) === this.#ownGetter;
    }
    return this.#mayWriteDirectly && !opened[this.#name];
  }

  override wantsColor(): boolean {
    return !this.#isDirect() && super.wantsColor();
  }

  override write(text: string): void {
    // The stream deals with a failure, and with a reader that has fallen behind.
    if (this.#isDirect() && this.#mayFill) {
      const written = writeWithoutWaiting(this.#descriptor, text);
      if (written !== undefined)
        super.write(written === 0 ? text : load('buffer/buffer').Buffer.from(text).subarray(written));
    } else if (!this.#isDirect() || !writeStandard(this.#descriptor, text)) {
      super.write(text);
    }
  }
}
