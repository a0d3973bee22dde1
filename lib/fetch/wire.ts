// What passes between fetch and whatever carries its requests: Eddy's own connections, or an undici dispatcher.
import type { Duplex } from '../stream/duplex.ts';
import type { URL } from '../url/url.ts';
import type { HeaderList } from './header-list.ts';

/** The upstream end of a response. */
export interface Flow {
  pause(): void;
  resume(): void;
  abort(reason: unknown): void;
}

/** The downstream end of a body. It may keep the bytes, but they may share an ArrayBuffer with others. */
export interface ByteReceiver {
  onData(bytes: Uint8Array): void;
  onEnd(): void;
  onError(error: unknown): void;
}

export interface Receiver extends ByteReceiver {
  /** `hints` has the bit from `native:response_reader` set for each field that may be present. */
  onHead(status: number, statusText: string, headers: HeaderList, hints: number): void;
  /** Follows the head of a 101 response, or of a tunnel. */
  onUpgrade?(socket: Duplex): void;
}

export type Payload = string | Uint8Array | AsyncIterable<Uint8Array>;

export interface WireRequest {
  readonly method: string;
  readonly url: URL;
  /** Each name and then its value, without those that frame the message or manage the connection. */
  readonly headers: string[];
  readonly body: Payload | undefined;
  /** Undefined if the body is of unknown length, or if no Content-Length is to be sent. */
  readonly length: number | undefined;
  readonly closesConnection: boolean;
  readonly upgrade?: string;
}
