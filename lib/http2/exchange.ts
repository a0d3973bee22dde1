// The life of one stream, behind the Duplex that programs see.
//
// Pending (a client's, until its session connects) -> open -> closed -> destroyed. It is closed once either side
// has reset it or both have ended it, and destroyed once the program has read what came before that.
import * as native from 'native:http2';
import type { Buffer } from '../buffer/buffer.ts';
import { encodingId } from '../buffer/encodings.ts';
import type { Frame } from '../loop/context.ts';
import { setImmediate } from '../loop/immediates.ts';
import { nextTick } from '../loop/ticks.ts';
import type { Timeout } from '../loop/timers.ts';
import * as errors from './errors.ts';
import { type Headers, NO_PSEUDO, type Outgoing, packHeaders } from './headers.ts';
import { stopIdleTimer } from './idle-timer.ts';
import type { Link } from './link.ts';
import { clientProbes, serverProbes } from './probes.ts';
import { codes } from './protocol.ts';
import type { Http2Stream } from './stream.ts';
import { recording, StreamTiming } from './timing.ts';

const { NGHTTP2_NO_ERROR: NO_ERROR, NGHTTP2_CANCEL: CANCEL, NGHTTP2_INTERNAL_ERROR: INTERNAL_ERROR } = codes;

export type Callback = (error?: Error | null) => void;
export interface Piece {
  chunk: string | Uint8Array;
  encoding: string;
}

export class Exchange {
  readonly link: Link;
  readonly stream: Http2Stream;
  /** 0 while it is pending. */
  id = 0;
  rstCode = NO_ERROR;
  timer: Timeout | undefined = undefined;
  timing: StreamTiming | undefined = undefined;
  /** The async context in which a client made its request. */
  frame: Frame | undefined = undefined;

  sent: Outgoing | undefined = undefined;
  sentInfo: Headers[] | undefined = undefined;
  sentTrailers: Headers | undefined = undefined;
  /** The request's, on a server. */
  received: Headers | undefined = undefined;
  trailers: 'none' | 'awaited' | 'wanted' = 'none';

  headersSent = false;
  isHead = false;
  isClosed = false;
  isAborted = false;
  endsAfterHeaders = false;
  inputEnded = false;
  outputEnded = false;
  /** The body comes from a file, so the end of the Writable is not its end. */
  sendsFile = false;

  bytesRead = 0;
  bytesWritten = 0;
  /** Received bytes that the peer gets no new window for until the program reads on. */
  #withheld = 0;
  #written: Callback | undefined = undefined;
  /** It has been reset, or nghttp2 has let go of it. */
  #isGone = false;

  constructor(link: Link, stream: Http2Stream) {
    this.link = link;
    this.stream = stream;
  }

  open(id: number): void {
    this.id = id;
    this.link.pending.delete(this);
    this.link.exchanges.add(this);
    if (recording.isOn) this.timing = new StreamTiming(this.link);
  }

  whenOpen(task: () => void): void {
    if (this.id === 0) this.stream.once('ready', task);
    else task();
  }

  touch(): void {
    this.timer?.refresh();
    this.link.timer?.refresh();
  }

  progress(): number | undefined {
    return this.isWriting ? native.traffic(this.link).bytesTaken : undefined;
  }

  get #probes(): typeof serverProbes {
    return this.link.isServer ? serverProbes : clientProbes;
  }

  get isWriting(): boolean {
    return this.#written !== undefined;
  }

  onData(chunk: Buffer): void {
    this.timer?.refresh();
    this.timing?.mark('timeToFirstByte');
    this.bytesRead += chunk.length;
    if (this.inputEnded || this.#isGone) return;
    this.#withheld += chunk.length;
    if (this.stream.push(chunk)) this.readOn();
  }

  readOn(): void {
    if (this.#withheld > 0 && !this.#isGone) native.consume(this.link, this.id, this.#withheld);
    this.#withheld = 0;
  }

  endInput(): void {
    if (this.inputEnded) return;
    this.inputEnded = true;
    this.stream.push(null);
  }

  /** Whether the piece has to be waited for. */
  queue(chunk: string | Uint8Array, encoding: string): boolean {
    this.timing?.mark('timeToFirstByteSent');
    this.bytesWritten += chunk.length;
    if (typeof chunk !== 'string') return native.writeBytes(this.link, this.id, chunk);
    return native.writeText(this.link, this.id, chunk, encodingId(encoding));
  }

  /** `callback` runs once what is queued has been framed, or the stream is gone. */
  afterQueued(isWaiting: boolean, callback: Callback): void {
    this.touch();
    this.#written = isWaiting ? callback : undefined;
    if (!isWaiting) nextTick(callback);
  }

  onDrained(): void {
    const written = this.#written;
    this.#written = undefined;
    this.touch();
    written?.();
  }

  /** An aborted body gets no end mark, so that the peer cannot take it for whole. */
  endOutput(): void {
    if (this.outputEnded || this.isAborted || this.id === 0) return;
    this.outputEnded = true;
    native.end(this.link, this.id, this.trailers === 'awaited');
  }

  onWantsTrailers(): void {
    this.trailers = 'wanted';
    if (!this.stream.emit('wantTrailers') && !this.isClosed) this.stream.sendTrailers({});
  }

  sendTrailers(headers: Headers): void {
    const block = packHeaders(headers, NO_PSEUDO, this.link.isStrict);
    this.sentTrailers = headers;
    this.trailers = 'none';
    this.touch();
    if (this.check(native.sendTrailers(this.link, this.id, block))) this.settle();
  }

  check(status: number): boolean {
    if (status < 0) this.stream.destroy(errors.LIBRARY_ERROR(status));
    return status >= 0;
  }

  #markClosed(code: number): void {
    const { stream } = this;
    this.isClosed = true;
    this.rstCode = code;
    if (this.timer !== undefined) stopIdleTimer(this);
    if (this.#probes.close.hasSubscribers) this.#probes.close.publish({ stream });
    if (stream.writableEnded) return;
    this.isAborted = true;
    stream.emit('aborted');
    stream.end();
  }

  /** A clean close lets a body that the program has ended go out first. */
  close(code: number): void {
    if (this.isClosed) return;
    const { stream } = this;
    const waits = code === NO_ERROR && stream.writableEnded && !stream.writableFinished;
    this.#markClosed(code);
    const reset = (): void => {
      if (this.id === 0) this.endInput();
      this.whenOpen(() => this.#reset());
    };
    if (waits) stream.once('finish', reset);
    else reset();
  }

  #reset(): void {
    if (!this.#isGone && this.id !== 0) native.reset(this.link, this.id, this.rstCode);
    this.#isGone = true;
  }

  onClosed(code: number): void {
    const { stream } = this;
    this.#isGone = true;
    if (!this.isClosed) this.#markClosed(code);
    this.onDrained();
    if (code !== NO_ERROR || !stream.readable) {
      if (code === NO_ERROR) this.settle();
      else stream.destroy();
      return;
    }
    this.endInput();
    // A server need not read a request, but a client's response waits for it.
    if (this.link.isServer && this.#isUnread()) stream.resume();
    else stream.read(0);
  }

  /** Runs as each side of the Duplex finishes. */
  settle(): void {
    const { stream } = this;
    if (!stream.writableFinished || stream.destroyed) return;
    if (this.isClosed) {
      if (!stream.readable) stream.destroy();
    } else if (this.#isAnsweredUnread()) {
      setImmediate(() => this.#isAnsweredUnread() && this.close(NO_ERROR));
    }
  }

  /** Then the client is told to stop sending. */
  #isAnsweredUnread(): boolean {
    const isAnswered = this.link.isServer && this.headersSent && this.outputEnded && this.trailers === 'none';
    return isAnswered && !this.inputEnded && this.#isUnread();
  }

  #isUnread(): boolean {
    return this.stream.readableFlowing === null && !this.stream.readableDidRead;
  }

  #codeFor(error: Error | null): number {
    const { failure } = this.link;
    if (error === null) return this.isClosed ? this.rstCode : failure;
    return failure || (error.name === 'AbortError' ? CANCEL : INTERNAL_ERROR);
  }

  /** Returns the error that the stream ends with. */
  destroy(cause: Error | null): Error | null {
    const { link, stream } = this;
    const code = this.#codeFor(cause);
    if (!this.isClosed) this.#markClosed(code);
    this.#reset();
    this.endInput();
    if (this.#written !== undefined) nextTick(() => this.onDrained());
    link.forget(this);
    this.timing?.end(this);
    const error = cause ?? (code === NO_ERROR || code === CANCEL ? null : errors.STREAM_ERROR(code));
    const probes = this.#probes;
    if (error !== null && probes.error.hasSubscribers) probes.error.publish({ stream, error });

    return error;
  }
}
