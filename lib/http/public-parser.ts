// `HTTPParser` of `_http_common`, on which the packages that intercept HTTP build.
import {
  kCodeShift,
  kIsComplete,
  kKeepAlive,
  kMajorShift,
  kMinorShift,
  kRequests,
  kResponses,
  kStrict,
  kUpgrade,
  MessageParser,
  methodNames,
} from 'native:http_parser';
import { bufferOver } from '../buffer/memory.ts';
import { ERR_INVALID_STATE } from '../core/errors.ts';
import { METHODS } from './methods.ts';
import { toNamesAndValues } from './received-fields.ts';
import { headSizeLimit } from './strictness.ts';

class Relay extends MessageParser {
  declare owner: HTTPParser;
  declare isForRequests: boolean;
  /** What the call that is running will return or throw. */
  declare outcome: { error?: Error; thrown?: unknown; unread?: number };

  tell(slot: number, ...args: unknown[]): void {
    try {
      if (!('thrown' in this.outcome)) this.owner[slot]?.(...args);
    } catch (thrown) {
      this.outcome.thrown = thrown;
    }
  }

  override onHead(target: string, fields: string, bits: number): void {
    const code = bits >> kCodeShift;
    const request = [METHODS.indexOf(methodNames[code]), target, undefined, undefined];
    const firstLine = this.isForRequests ? request : [undefined, undefined, code, target];
    const version = [(bits >> kMajorShift) & 15, (bits >> kMinorShift) & 15];
    const flags = [(bits & kUpgrade) !== 0, (bits & kKeepAlive) !== 0];
    if (bits & kUpgrade) this.switchAfterMessage();
    this.tell(HTTPParser.kOnMessageBegin);
    this.tell(HTTPParser.kOnHeadersComplete, ...version, toNamesAndValues(fields), ...firstLine, ...flags);
    if (bits & kIsComplete) this.onComplete('');
  }

  override onBody(buffer: ArrayBuffer, offset: number, length: number): void {
    this.tell(HTTPParser.kOnBody, bufferOver(buffer, offset, length));
  }

  override onComplete(trailers: string): void {
    if (trailers !== '') this.tell(HTTPParser.kOnHeaders, toNamesAndValues(trailers), '');
    this.tell(HTTPParser.kOnMessageComplete);
  }

  override onSwitched(rest: ArrayBuffer): void {
    this.outcome.unread = rest.byteLength;
  }

  override onFault(code: string, reason: string, _packet: ArrayBuffer, bytesParsed: number): void {
    this.outcome.error = Object.assign(new Error('Parse Error'), { bytesParsed, code, reason });
  }
}

export class HTTPParser {
  static readonly REQUEST = 1;
  static readonly RESPONSE = 2;
  static readonly kOnMessageBegin = 0;
  static readonly kOnHeaders = 1;
  static readonly kOnHeadersComplete = 2;
  static readonly kOnBody = 3;
  static readonly kOnMessageComplete = 4;
  static readonly kOnExecute = 5;
  static readonly kOnTimeout = 6;

  [slot: number]: ((...args: unknown[]) => unknown) | undefined;
  #relay: Relay | undefined;

  initialize(type: number, _resource?: object, maxHeaderSize?: number): void {
    const isForRequests = type === HTTPParser.REQUEST;
    const relay = new Relay(isForRequests ? kRequests : kResponses, headSizeLimit({ maxHeaderSize }), 0, kStrict);
    this.#relay = Object.assign(relay, { owner: this, isForRequests });
  }

  /** Returns the number of bytes that were HTTP, or the parse error. */
  execute(bytes: Uint8Array): number | Error {
    const { error, unread = 0 } = this.#run((relay) => relay.feed(bytes));
    return error ?? bytes.length - unread;
  }

  finish(): Error | undefined {
    return this.#run((relay) => relay.finish()).error;
  }

  close(): void {
    this.#relay?.close();
  }

  /** The parser may still be used: Node's only leaves a list here. */
  free(): void {}

  /** These undo ties to a server and to a socket, which this parser never has. Mocking libraries call them. */
  remove(): void {}
  unconsume(): void {}

  #run(step: (relay: Relay) => void): Relay['outcome'] {
    if (this.#relay === undefined) throw ERR_INVALID_STATE('The parser is not initialized');
    const outcome: Relay['outcome'] = {};
    this.#relay.outcome = outcome;
    step(this.#relay);
    if ('thrown' in outcome) throw outcome.thrown;
    return outcome;
  }
}
