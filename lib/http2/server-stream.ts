import { load } from 'eddy:library';
import * as native from 'native:http2';
import { validateFunction, validateObject } from '../core/validate.ts';
import { httpDate } from '../http/http-date.ts';
import { nextTick } from '../loop/ticks.ts';
import * as errors from './errors.ts';
import type { Exchange } from './exchange.ts';
import {
  copyHeaders,
  type HeaderList,
  type Headers,
  Outgoing,
  packHeaders,
  REQUEST_PSEUDO,
  RESPONSE_PSEUDO,
} from './headers.ts';
import { serverProbes } from './probes.ts';
import { numbers } from './protocol.ts';
import type { FileOptions } from './send-file.ts';
import { Http2Stream, kExchange } from './stream.ts';

export interface RespondOptions {
  endStream?: boolean;
  waitForTrailers?: boolean;
  sendDate?: boolean;
}

export type PushCallback = (error: Error | null, stream?: ServerHttp2Stream, headers?: Headers, flags?: number) => void;

const NO_OPTIONS: RespondOptions = {};

const currentDate = (): string => httpDate().slice('Date: '.length, -'\r\n'.length);

export const forbidsBody = (status: number): boolean => status === 204 || status === 205 || status === 304;

export function checkCanRespond(exchange: Exchange): void {
  if (exchange.isClosed) throw errors.INVALID_STREAM();
  if (exchange.headersSent) throw errors.HEADERS_SENT();
}

/** Fills in the status and the date, and returns the status. */
export function completeResponse(response: Outgoing, options: RespondOptions): number {
  const given = response.get(':status');
  const status = (given as number) | 0 || 200;
  if (status < 200 || status > 599) throw errors.STATUS_INVALID(given);
  if (given === undefined || !Array.isArray(response.fields)) response.add(':status', status);
  if (options.sendDate !== false && (response.get('date') ?? null) === null) response.add('date', currentDate());
  return status;
}

export function sendResponse(exchange: Exchange, response: Outgoing, hasBody: boolean, options: RespondOptions): void {
  const { link, stream } = exchange;
  const block = packHeaders(response.fields, RESPONSE_PSEUDO, link.isStrict);
  const hasTrailers = hasBody && Boolean(options.waitForTrailers);
  exchange.sent = response;
  exchange.headersSent = true;
  exchange.touch();
  if (hasTrailers) exchange.trailers = 'awaited';
  if (!hasBody) exchange.outputEnded = true;
  const sequel = hasTrailers ? native.kBodyAndTrailers : hasBody ? native.kBody : native.kNothing;
  if (!exchange.check(native.respond(link, exchange.id, block, sequel))) return;
  if (!hasBody && !stream.writableEnded) stream.end();
  if (serverProbes.finish.hasSubscribers) {
    const flags = (hasBody ? 0 : 1) | (hasTrailers ? 2 : 0);
    serverProbes.finish.publish({ stream, headers: response.toObject(), flags });
  }
}

/** For a request that has arrived, or that the server makes up for a push. */
export function openServerStream(
  link: Exchange['link'],
  id: number,
  headers: Headers,
  hasEnded: boolean,
): ServerHttp2Stream {
  const stream = new ServerHttp2Stream(link);
  const exchange = stream[kExchange];
  exchange.received = headers;
  exchange.open(id);
  if (hasEnded) exchange.endInput();
  exchange.isHead = headers[':method'] === 'HEAD';
  if (exchange.isHead) stream.end();
  if (serverProbes.created.hasSubscribers) serverProbes.created.publish({ stream, headers });
  if (serverProbes.start.hasSubscribers) serverProbes.start.publish({ stream, headers });
  return stream;
}

export class ServerHttp2Stream extends Http2Stream {
  get pushAllowed(): boolean {
    const { isClosed, link } = this[kExchange];
    return !isClosed && !link.isClosed && !link.isDestroyed && link.remoteSettings.enablePush === true;
  }

  override respond(headers?: Headers | HeaderList, options = NO_OPTIONS): void {
    const exchange = this[kExchange];
    checkCanRespond(exchange);
    validateObject(options, 'options');
    const response = new Outgoing(headers);
    const status = completeResponse(response, options);
    const isEmpty = options.endStream || forbidsBody(status) || exchange.isHead;
    sendResponse(exchange, response, !isEmpty && (!exchange.outputEnded || Boolean(options.waitForTrailers)), options);
  }

  respondWithFD(fd: number | { fd: number }, headers?: Headers, options?: FileOptions): void {
    load('http2/send-file').respondWithFD(this[kExchange], fd, headers, options);
  }

  respondWithFile(path: string, headers?: Headers, options?: FileOptions): void {
    load('http2/send-file').respondWithFile(this[kExchange], path, headers, options);
  }

  additionalHeaders(given?: Headers): void {
    const exchange = this[kExchange];
    if (exchange.isClosed) throw errors.INVALID_STREAM();
    if (exchange.headersSent) throw errors.HEADERS_AFTER_RESPOND();
    const headers = copyHeaders(given);
    if (headers[':status'] !== undefined && headers[':status'] !== null) {
      const status = (headers[':status'] as number) | 0;
      if (status === 101) throw errors.STATUS_101();
      if (status < 100 || status > 199) throw errors.INVALID_INFO_STATUS(status);
      headers[':status'] = status;
    }
    const block = packHeaders(headers, RESPONSE_PSEUDO, exchange.link.isStrict);
    exchange.sentInfo = [...(exchange.sentInfo ?? []), headers];
    exchange.touch();
    exchange.check(native.inform(exchange.link, exchange.id, block));
  }

  pushStream(given: Headers, options: RespondOptions | PushCallback | undefined, callback?: PushCallback): void {
    const { link, id, received } = this[kExchange];
    if (!this.pushAllowed) throw errors.PUSH_DISABLED();
    if (id % 2 === 0) throw errors.NESTED_PUSH();
    if (typeof options === 'function') [options, callback] = [undefined, options];
    validateFunction(callback, 'callback');
    if (options !== undefined) validateObject(options, 'options');
    const request = new Outgoing(given);
    const headers = request.toObject();
    headers[':method'] ??= 'GET';
    if (headers.host === undefined) headers[':authority'] ??= received?.[':authority'] ?? received?.host;
    headers[':scheme'] ??= received?.[':scheme'];
    headers[':path'] ??= '/';
    this[kExchange].touch();
    const promised = native.promise(link, id, packHeaders(headers, REQUEST_PSEUDO, link.isStrict));
    if (promised < 0) {
      const isSpent = promised === numbers.NGHTTP2_ERR_STREAM_ID_NOT_AVAILABLE;
      const isGone = promised === numbers.NGHTTP2_ERR_STREAM_CLOSED;
      nextTick(
        callback,
        isSpent ? errors.OUT_OF_STREAMS() : isGone ? errors.INVALID_STREAM() : errors.LIBRARY_ERROR(promised),
      );
      return;
    }
    const stream = openServerStream(link, promised, headers, true);
    stream[kExchange].sent = request;
    if (options?.endStream) stream.end();
    nextTick(callback, null, stream, headers, 0);
  }
}
