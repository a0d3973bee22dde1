// What the two ends of a connection share: getting a socket's bytes to the parser, and bodies to their messages.
import { kMajorShift, kMinorShift, MessageParser } from 'native:http_parser';
import type { Buffer } from '../buffer/buffer.ts';
import { bufferOver } from '../buffer/memory.ts';
import type { CodedError } from '../core/errors.ts';
import { divertInput, reclaimInput, type Socket } from '../net/socket.ts';
import { completeMessage, type IncomingMessage, kFields } from './incoming.ts';
import { headSizeLimit, type Strictness, validationLevel } from './strictness.ts';

export type ParseError = CodedError & { reason: string; bytesParsed: number; rawPacket?: Buffer };

function feedParser(this: Socket, chunk: Buffer): void {
  this.parser?.feed(chunk);
}

export abstract class MessageReader extends MessageParser {
  declare socket: Socket;
  /** The latest message, until it has been read. */
  declare incoming: IncomingMessage | null;

  constructor(socket: Socket, kind: number, strictness: Strictness, fieldCount: number) {
    super(kind, headSizeLimit(strictness), fieldCount, validationLevel(strictness));
    this.socket = socket;
    this.incoming = null;
  }

  abstract onParseError(error: ParseError): void;

  /** The bytes of a native socket skip JavaScript, unless the program listens for them too. */
  listen(): void {
    this.socket.parser = this;
    this.socket.on('data', feedParser);
    divertInput(this.socket, this);
  }

  /** Between exchanges. What arrives natively is still parsed. */
  stopListening(): void {
    this.socket.removeListener('data', feedParser);
  }

  free(): void {
    const { socket } = this;
    if (socket.parser === this) {
      socket.parser = null;
      reclaimInput(socket);
      this.stopListening();
    }
    this.incoming = null;
    this.close();
  }

  wantMore(): void {
    if (!this.socket.readableFlowing) this.socket.resume();
  }

  begin(message: IncomingMessage, fields: string, bits: number): void {
    const major = (bits >> kMajorShift) & 15;
    const minor = (bits >> kMinorShift) & 15;
    message.httpVersionMajor = major;
    message.httpVersionMinor = minor;
    message.httpVersion = major === 1 && minor === 1 ? '1.1' : `${major}.${minor}`;
    message[kFields] = fields;
    this.incoming = message;
  }

  override onBody(buffer: ArrayBuffer, offset: number, length: number): void {
    const { incoming } = this;
    if (incoming === null || incoming._dumped) return;
    if (!incoming.push(bufferOver(buffer, offset, length))) this.socket.pause();
  }

  override onComplete(trailers: string): void {
    const { incoming } = this;
    if (incoming === null) return;
    completeMessage(incoming, trailers);
    this.wantMore();
  }

  override onFault(code: string, reason: string, packet: ArrayBuffer, bytesParsed: number): void {
    const error: ParseError = Object.assign(new Error(`Parse Error: ${reason}`), { bytesParsed, code, reason });
    if (packet.byteLength > 0) error.rawPacket = bufferOver(packet);
    this.onParseError(error);
  }

  override onEnd(status: number): void {
    this.socket._handle?.onEnd?.(status);
  }
}
