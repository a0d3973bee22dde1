// An open WebSocket connection: frames in and out, and the closing handshake.
import { load } from 'eddy:library';
import {
  FrameReader,
  kBinary,
  kClose,
  kCompressed,
  kLongestHeader,
  kPing,
  kPong,
  kText,
  sealFrame,
} from 'native:websocket';
import { isUtf8 } from '../buffer/analysis.ts';
import { type Content, readWhole } from '../buffer/blob-content.ts';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { Queue } from '../core/queue.ts';
import { fillNow } from '../crypto/random.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearTimeout, setTimeout, type Timeout } from '../loop/timers.ts';
import type { Duplex } from '../stream/duplex.ts';
import type { Coder } from '../zlib/coder.ts';

const MAX_MESSAGE_SIZE = 128 * 1024 * 1024;
/** How long the server has to close its end once a close frame was sent. */
const CLOSE_TIMEOUT = 30_000;
const PONG_BACKLOG = 1024 * 1024;
const DEFLATE_TAIL = new Uint8Array([0, 0, 0xff, 0xff]);

const PROTOCOL_ERROR = 1002;
const NO_STATUS = 1005;
export const ABNORMAL_CLOSURE = 1006;
const INVALID_DATA = 1007;
const MESSAGE_TOO_BIG = 1009;
const INTERNAL_ERROR = 1011;

export interface Listener {
  onMessage(data: string | ArrayBuffer): void;
  onControl(kind: 'ping' | 'pong', payload: Buffer): void;
  onClosing(): void;
  /** `error` is undefined if the closing handshake was completed. */
  onClosed(code: number, reason: string, error: unknown): void;
}

const masks = new Uint32Array(256);
let unusedMasks = 0;

function nextMask(): number {
  if (unusedMasks === 0) {
    fillNow(new Uint8Array(masks.buffer), 0, masks.byteLength);
    unusedMasks = masks.length;
  }
  return masks[--unusedMasks];
}

function frameOf(opcode: number, payload: string | Uint8Array, size: number): Uint8Array {
  const frame = Buffer.allocUnsafe(kLongestHeader + size);
  if (typeof payload === 'string') frame.write(payload, kLongestHeader);
  else frame.set(payload, kLongestHeader);
  return frame.subarray(sealFrame(frame, opcode, nextMask()));
}

const isValidCloseCode = (code: number): boolean =>
  (code >= 1000 && code <= 1014 && (code < 1004 || code > ABNORMAL_CLOSURE)) || (code >= 3000 && code <= 4999);

/** A frame that waits behind a Blob, which must be read before it can be sent. */
interface Waiting {
  frame: Uint8Array | undefined;
  size: number;
}

export class Session {
  /** Bytes of messages that have not yet reached the system. */
  bufferedAmount = 0;
  readonly #socket: Duplex;
  readonly #listener: Listener;
  readonly #reader: FrameReader;
  readonly #waiting = new Queue<Waiting>();
  readonly #unconfirmed = new Queue<number>();
  #inflater: Coder | undefined;
  #hasSentClose = false;
  #receivedClose: [code: number, reason: string] | undefined;
  #failure: unknown;
  #closeTimer: Timeout | undefined;

  constructor(socket: Duplex, allowsCompression: boolean, listener: Listener) {
    this.#socket = socket;
    this.#listener = listener;
    this.#reader = new FrameReader(MAX_MESSAGE_SIZE, allowsCompression);
    socket.on('data', (chunk: Buffer) => this.#receive(chunk));
    socket.on('end', () => socket.end());
    socket.on('error', (error: Error) => {
      this.#failure ??= error;
    });
    socket.on('close', () => this.#onSocketClosed());
  }

  send(data: string | Uint8Array | Content, size: number): void {
    this.bufferedAmount += size;
    if (typeof data === 'string' || ArrayBuffer.isView(data)) {
      this.#enqueue(frameOf(typeof data === 'string' ? kText : kBinary, data, size), size);
      return;
    }
    const waiting: Waiting = { frame: undefined, size };
    this.#waiting.push(waiting);
    readWhole(data).then(
      (bytes) => {
        waiting.frame = frameOf(kBinary, bytes, size);
        while (this.#waiting.length > 0 && this.#waiting.at(0).frame !== undefined) {
          const next = this.#waiting.shift();
          this.#write(next.frame as Uint8Array, next.size);
        }
      },
      (error) => this.#fail(INTERNAL_ERROR, error.message),
    );
  }

  close(code: number | undefined, reason = ''): void {
    if (this.#hasSentClose) return;
    this.#hasSentClose = true;
    const payload = Buffer.from(code === undefined ? '' : `..${reason}`);
    if (code !== undefined) payload.writeUInt16BE(code);
    this.#enqueue(frameOf(kClose, payload, payload.length), 0);
    this.#closeTimer = setTimeout(() => this.#socket.destroy(), CLOSE_TIMEOUT).unref();
    this.#listener.onClosing();
  }

  #enqueue(frame: Uint8Array, size: number): void {
    if (this.#waiting.length > 0) this.#waiting.push({ frame, size });
    else this.#write(frame, size);
  }

  #write(frame: Uint8Array, size: number): void {
    const socket = this.#socket;
    if (!socket.writable) return;
    // The first frame of a callback goes out at once, and the rest together.
    if (this.#unconfirmed.length > 0 && socket.writableCorked === 0) {
      socket.cork();
      nextTick(() => socket.uncork());
    }
    this.#unconfirmed.push(size);
    socket.write(frame, this.#onWritten);
  }

  readonly #onWritten = (): void => {
    this.bufferedAmount -= this.#unconfirmed.shift();
  };

  #receive(chunk: Buffer): void {
    const items = this.#reader.read(chunk);
    for (let i = 0; i < items.length && this.#failure === undefined && this.#receivedClose === undefined; i += 2) {
      const kind = items[i] as number;
      const payload = items[i + 1] as string | ArrayBuffer;
      if (kind >= PROTOCOL_ERROR) this.#fail(kind, payload as string);
      else if (typeof payload === 'string' || kind === kBinary) this.#listener.onMessage(payload);
      else if (kind === kText) this.#fail(INVALID_DATA, 'Received invalid UTF-8 in text frame.');
      else if (kind & kCompressed) this.#inflate(kind & ~kCompressed, bufferOver(payload));
      else if (kind === kClose) this.#onCloseFrame(bufferOver(payload));
      else this.#onControlFrame(kind, bufferOver(payload));
    }
  }

  #onControlFrame(opcode: number, payload: Buffer): void {
    // A server that pings and never reads must not fill this process with pongs.
    if (opcode === kPing && !this.#hasSentClose && this.#socket.writableLength < PONG_BACKLOG) {
      this.#write(frameOf(kPong, payload, payload.length), 0);
    }
    this.#listener.onControl(opcode === kPing ? 'ping' : 'pong', payload);
  }

  #onCloseFrame(payload: Buffer): void {
    const code = payload.length >= 2 ? payload.readUInt16BE(0) : undefined;
    if (payload.length > 0 && !isValidCloseCode(code ?? 0)) {
      this.#fail(PROTOCOL_ERROR, 'Invalid status code');
    } else if (!isUtf8(payload.subarray(2))) {
      this.#fail(INVALID_DATA, 'Invalid UTF-8');
    } else {
      this.#receivedClose = [code ?? NO_STATUS, payload.toString('utf8', 2)];
      this.close(code);
    }
  }

  #inflate(opcode: number, payload: Buffer): void {
    const { constants, modes } = load('zlib/constants');
    this.#inflater ??= load('zlib/coder').openCoder(modes.INFLATERAW, { maxOutputLength: MAX_MESSAGE_SIZE });
    let data: Buffer;
    try {
      data = this.#inflater.convertSync(Buffer.concat([payload, DEFLATE_TAIL]), constants.Z_SYNC_FLUSH);
    } catch (error) {
      this.#fail(error instanceof RangeError ? MESSAGE_TOO_BIG : INVALID_DATA, (error as Error).message);
      return;
    }
    if (opcode === kBinary) this.#listener.onMessage(new Uint8Array(data).buffer);
    else if (isUtf8(data)) this.#listener.onMessage(data.toString());
    else this.#fail(INVALID_DATA, 'Received invalid UTF-8 in text frame.');
  }

  #fail(code: number, reason: string): void {
    this.#failure ??= new Error(reason);
    this.#waiting.clear();
    this.close(code);
    this.#socket.end(() => this.#socket.destroy());
  }

  #onSocketClosed(): void {
    clearTimeout(this.#closeTimer);
    this.#inflater?.close();
    if (this.#receivedClose !== undefined) this.#listener.onClosed(...this.#receivedClose, undefined);
    else this.#listener.onClosed(ABNORMAL_CLOSURE, '', this.#failure ?? new Error('The connection was lost'));
  }
}
