// Gets an outgoing message's head and body to its socket, or holds them until it has one.
import { Buffer } from '../buffer/buffer.ts';
import { nextTick } from '../loop/ticks.ts';
import type { Socket } from '../net/socket.ts';
import type { FieldName } from './field-rules.ts';
import type { HeaderValue } from './head.ts';
import type { IncomingMessage } from './incoming.ts';
import type { OutgoingMessage } from './outgoing.ts';

export type Chunk = string | Uint8Array;
export type WriteCallback = (error?: Error | null) => void;

export const kState: unique symbol = Symbol('state');

/** Past this, joining a string to its framing costs more than a second piece does. */
const LONGEST_JOINED = 4096;

export interface HeldWrite {
  data: Chunk;
  encoding: string | undefined;
  callback: WriteCallback | undefined;
}

/** The server's connection, for a response that belongs to one. */
export interface Owner {
  onHeld(change: number): void;
  onSent(message: OutgoingMessage): void;
}

/** Apart from the message, whose shape frameworks change. */
export class SendState {
  socket: Socket | null = null;
  owner: Owner | undefined = undefined;
  request: IncomingMessage | undefined = undefined;
  /** The response after this one on the same connection. */
  next: OutgoingMessage | undefined = undefined;
  /** Names and values in turn. */
  fields: (FieldName | HeaderValue)[] | undefined = undefined;
  uniqueKeys: Set<string> | undefined = undefined;
  /** The roles of the headers that were written, and of those that the program removed. */
  present = 0;
  removed = 0;
  keepAliveLines = 'Connection: keep-alive\r\n';
  trailers = '';
  declaredLength = -1;
  writtenLength = 0;
  held: HeldWrite[] | undefined = undefined;
  heldSize = 0;
  highWaterMark = 0;
  corks = 0;
  onEnded: WriteCallback[] | undefined = undefined;
  errored: Error | null = null;
  isAscii = true;
  isLenient = false;
  isOverQuota = false;
  rejectsStrayBody = false;
  needsDrain = false;
  isFlushed = false;
  awaitsContinue = false;
}

export const byteLength = (chunk: Chunk, encoding: string | undefined): number =>
  typeof chunk === 'string' ? Buffer.byteLength(chunk, encoding) : chunk.byteLength;

/** The socket, if it is this message's turn on it. */
function openSocket(message: OutgoingMessage, { socket }: SendState): Socket | undefined {
  return socket?._httpMessage === message && socket.writable ? socket : undefined;
}

export function writeRaw(
  message: OutgoingMessage,
  state: SendState,
  data: Chunk,
  encoding: string | undefined,
  callback?: WriteCallback,
): boolean {
  const socket = openSocket(message, state);
  if (socket !== undefined) {
    if (state.held !== undefined) releaseHeld(state, socket);
    return socket.write(data, encoding, callback);
  }
  if (state.socket?.destroyed) return false;
  state.held ??= [];
  state.held.push({ data, encoding, callback });
  state.heldSize += data.length;
  state.owner?.onHeld(data.length);
  return state.heldSize < state.highWaterMark;
}

function releaseHeld(state: SendState, socket: Socket): boolean {
  const { held = [], heldSize } = state;
  state.held = undefined;
  state.heldSize = 0;
  let hasRoom = true;
  socket.cork();
  for (const { data, encoding, callback } of held) hasRoom = socket.write(data, encoding, callback);
  socket.uncork();
  state.owner?.onHeld(-heldSize);
  return hasRoom;
}

/** The message has just got its socket. */
export function flush(message: OutgoingMessage): void {
  const state = message[kState];
  if (!state.socket?.writable) return;
  const hasRoom = state.held === undefined || releaseHeld(state, state.socket);
  if (message.finished) message._finish();
  else if (hasRoom) reportDrain(message);
}

export function reportDrain(message: OutgoingMessage): void {
  const state = message[kState];
  if (!state.needsDrain || message.finished) return;
  state.needsDrain = false;
  message.emit('drain');
}

function takeHead(message: OutgoingMessage): string {
  if (message._headerSent || !message._header) return '';
  message._headerSent = true;
  return message._header;
}

export function sendHead(message: OutgoingMessage, state: SendState): void {
  writeRaw(message, state, takeHead(message), 'latin1');
}

function uncork(socket: Socket): void {
  socket.uncork();
}

/** Sends a piece of the body with its framing, after the head if that is still to go. */
export function sendBody(
  message: OutgoingMessage,
  state: SendState,
  chunk: Chunk,
  encoding: string | undefined,
  isLast: boolean,
  callback: WriteCallback | undefined,
): boolean {
  let before = takeHead(message);
  let after = '';
  if (message.chunkedEncoding && message._hasBody) {
    const size = chunk.length === 0 ? 0 : byteLength(chunk, encoding);
    if (size > 0) {
      before += `${size.toString(16)}\r\n`;
      after = '\r\n';
    }
    if (isLast) after += `0\r\n${state.trailers}\r\n`;
  }
  const { socket } = state;
  if (!isLast && socket && !socket.writableCorked) {
    // The writes of one turn leave together.
    socket.cork();
    nextTick(uncork, socket);
  }
  if (chunk.length === 0) return writeRaw(message, state, before + after, 'latin1', callback);
  const isUtf8 = encoding === undefined || encoding === 'utf8' || encoding === 'utf-8';
  if (typeof chunk === 'string' && isUtf8 && state.isAscii && chunk.length <= LONGEST_JOINED) {
    return writeRaw(message, state, before + chunk + after, 'utf8', callback);
  }
  socket?.cork();
  if (before !== '') writeRaw(message, state, before, 'latin1');
  let hasRoom = writeRaw(message, state, chunk, encoding, after === '' ? callback : undefined);
  if (after !== '') hasRoom = writeRaw(message, state, after, 'latin1', callback);
  socket?.uncork();
  return hasRoom;
}
