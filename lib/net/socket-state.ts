// The private fields of a Socket, for the files that implement it.
import type { ByteStream } from 'native:byte_stream';
import type { BlockList } from './block-list.ts';
import type { SocketHandle } from './handles.ts';
import type { Socket } from './socket.ts';

export type Done = (error?: Error | null) => void;
export type KeepAlive = [enable: boolean, delay: number, interval?: number, count?: number];

export interface OnRead {
  buffer: Uint8Array | (() => Uint8Array);
  callback(size: number, buffer: Uint8Array): unknown;
}

/** Takes a socket's input straight from its handle, as HTTP's parser does. */
export interface Diversion {
  readFrom(stream: ByteStream): boolean;
  leaveStream(): void;
}

/** What few sockets have. */
export interface Extras {
  keepAlive?: KeepAlive;
  typeOfService?: number;
  blockList?: BlockList;
  onread?: OnRead & { next: Uint8Array };
  isBound?: boolean;
  waitingBytes?: number;
}

/** A subclass's hook: the connection is up, and 'connect' is about to be emitted. It may call `setHandle`. */
export const kConnected = Symbol('connected');
export const kExtras = Symbol('extras');
export const kFlags = Symbol('flags');
export const kDiversion = Symbol('diversion');
export const kDone = Symbol('done');
export const kIdle = Symbol('idle');
export const kBytesRead = Symbol('bytesRead');
export const kBytesWritten = Symbol('bytesWritten');
export const kOwner = Symbol('owner');
export const kHadError = Symbol('hadError');

export const WANTS_INPUT = 1;
export const READING = 2;
export const UNREFED = 4;
export const NO_DELAY = 8;
export const RESETS = 16;
export const SHUTTING_DOWN = 32;

export type OwnedHandle = SocketHandle & { [kOwner]?: Socket; [kHadError]?: boolean };

export function extrasOf(socket: Socket): Extras {
  socket[kExtras] ??= {};
  return socket[kExtras];
}
