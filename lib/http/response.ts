import { load } from 'eddy:library';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { adoptShape } from '../core/legacy.ts';
import { validateInteger, validateObject } from '../core/validate.ts';
import { channel } from '../diagnostics/channel.ts';
import type { Socket } from '../net/socket.ts';
import {
  ERR_HTTP_HEADERS_SENT,
  ERR_HTTP_INVALID_STATUS_CODE,
  ERR_HTTP_SOCKET_ASSIGNED,
  ERR_INVALID_CHAR,
} from './errors.ts';
import { hasInvalidCharacter, isPlain } from './field-rules.ts';
import { flatten, type GivenHeaders, type HeaderValue, plainLines, SAYS_CHUNKED, storeHead } from './head.ts';
import type { IncomingMessage } from './incoming.ts';
import { linkHeader } from './link-header.ts';
import { closeMessage, OutgoingMessage, type OutgoingOptions } from './outgoing.ts';
import { flush, kState, type WriteCallback, writeRaw } from './sender.ts';
import { STATUS_CODES } from './status-codes.ts';

const onCreated = channel('http.server.response.created');
/** The last status line made for each code. */
const statusLines = new Map<number, { reason: unknown; line: string }>();

function statusLine(response: ServerResponse, code: number, reason: unknown): string {
  const known = statusLines.get(code);
  if (known !== undefined && known.reason === reason) return known.line;
  const text = `${reason}`;
  if (hasInvalidCharacter(text)) throw ERR_INVALID_CHAR('statusMessage');
  const line = `HTTP/1.1 ${code} ${text}\r\n`;
  if (isPlain(text)) statusLines.set(code, { reason: text, line });
  else response[kState].isAscii = false;
  return line;
}

function mergeHeaders(response: ServerResponse, headers: GivenHeaders): void {
  const flat = flatten(headers) as string[];
  const isList = Array.isArray(headers);
  // A list may repeat a name, and then replaces what was set with all of its values.
  if (isList) for (let i = 0; i < flat.length; i += 2) response.removeHeader(flat[i]);
  for (let i = 0; i < flat.length; i += 2) {
    if (flat[i]) isList ? response.appendHeader(flat[i], flat[i + 1]) : response.setHeader(flat[i], flat[i + 1]);
  }
}

function closeWithSocket(this: Socket): void {
  if (this._httpMessage) closeMessage(this._httpMessage);
}

class Shape extends OutgoingMessage {
  declare req: IncomingMessage;
  declare statusCode: number;
  declare statusMessage: string | undefined;

  declare static construct: (self: never, request: IncomingMessage, options?: OutgoingOptions) => void;

  assignSocket(socket: Socket): void {
    if (socket._httpMessage) throw ERR_HTTP_SOCKET_ASSIGNED();
    socket._httpMessage = this;
    if (this[kState].owner === undefined) socket.on('close', closeWithSocket);
    this.socket = socket;
    if (this._eventsCount > 0) this.emit('socket', socket);
    if (this._header) flush(this);
  }

  detachSocket(socket: Socket): void {
    if (this[kState].owner === undefined) socket.removeListener('close', closeWithSocket);
    socket._httpMessage = null;
    this.socket = null;
  }

  writeHead(status: number, reason?: string | GivenHeaders, headers?: GivenHeaders): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('write');
    const code = status | 0;
    if (code < 100 || code > 999) {
      throw ERR_HTTP_INVALID_STATUS_CODE(
        typeof status === 'object' ? load('util/inspect').inspect(status) : String(status),
      );
    }
    const state = this[kState];
    let given = (typeof reason === 'string' ? headers : (headers ?? reason)) || undefined;
    this.statusMessage = typeof reason === 'string' ? reason : this.statusMessage || STATUS_CODES[code] || 'unknown';
    this.statusCode = code;
    if (Array.isArray(given) && given.length % 2 !== 0 && !Array.isArray(given[0])) {
      throw ERR_INVALID_ARG_VALUE('headers', given);
    }
    if (given !== undefined && state.fields !== undefined) {
      mergeHeaders(this, given);
      given = undefined;
    }
    const line = statusLine(this, code, this.statusMessage);
    if (code < 200 || code === 204 || code === 304) this._hasBody = false;
    // The client may or may not send the body that it announced, so what comes next would be ambiguous.
    if (state.awaitsContinue) this.shouldKeepAlive = false;
    storeHead(this, line, given);
    return this;
  }

  override _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  writeInformation(status: number, headers?: GivenHeaders | WriteCallback | null, callback?: WriteCallback): boolean {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('write');
    validateInteger(status, 'statusCode', 100, 199);
    if (status === 101) throw ERR_HTTP_INVALID_STATUS_CODE('101');
    const state = this[kState];
    const fields = headers && typeof headers === 'object' ? plainLines(state, headers, 'Header') : '';
    if (status === 100) state.awaitsContinue = false;
    const head = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? 'unknown'}\r\n${fields}\r\n`;
    return writeRaw(this, state, head, 'latin1', typeof headers === 'function' ? headers : callback);
  }

  writeContinue(callback?: WriteCallback): void {
    this.writeInformation(100, null, callback);
  }

  writeProcessing(callback?: WriteCallback): void {
    this.writeInformation(102, null, callback);
  }

  writeEarlyHints(hints: Record<string, HeaderValue>, callback?: WriteCallback): void {
    validateObject(hints, 'hints');
    const { link, ...others } = hints;
    const links = link === undefined || link === null ? '' : linkHeader(link);
    if (links !== '') this.writeInformation(103, { Link: links, ...others }, callback);
  }
}

function Response(this: ServerResponse, request: IncomingMessage, options?: OutgoingOptions): void {
  OutgoingMessage.call(this, options);
  this.req = request;
  this.sendDate = true;
  if (request.method === 'HEAD') this._hasBody = false;
  if ((request.httpVersionMajor as number) < 1 || (request.httpVersionMinor as number) < 1) {
    this.useChunkedEncodingByDefault = SAYS_CHUNKED.test(`${request.headers?.te}`);
    this.shouldKeepAlive = false;
  }
  if (onCreated.hasSubscribers) onCreated.publish({ request, response: this });
}

Object.defineProperty(Shape, 'name', { value: 'ServerResponse' });
Object.assign(Shape.prototype, { statusCode: 200, statusMessage: undefined });
export type ServerResponse = Shape;
export const ServerResponse = adoptShape(Response, Shape);
