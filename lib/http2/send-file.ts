// Responses whose body is a file.
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateObject } from '../core/validate.ts';
import { FileHandle } from '../fs/file-handle.ts';
import fs from '../node/fs.ts';
import * as errors from './errors.ts';
import type { Exchange } from './exchange.ts';
import { copyHeaders, type Headers, Outgoing } from './headers.ts';
import { codes } from './protocol.ts';
import { checkCanRespond, completeResponse, forbidsBody, type RespondOptions, sendResponse } from './server-stream.ts';

interface Stats {
  size: number;
  isFile(): boolean;
  isDirectory(): boolean;
}

export interface FileOptions extends RespondOptions {
  offset?: number;
  length?: number;
  statCheck?(stats: Stats, headers: Headers, range?: { offset?: number; length?: number }): unknown;
  onError?(error: Error): void;
}

const CHUNK_SIZE = 128 * 1024;
const ignore = (): void => {};

/** One response, from its checks to the closing of its file. */
class FileResponse {
  readonly exchange: Exchange;
  readonly options: FileOptions;
  readonly response: Outgoing;
  fd = -1;
  ownsFile = false;
  /** Null for what cannot seek. */
  position: number | null;
  left: number;

  constructor(exchange: Exchange, headers: Headers | undefined, given: FileOptions = {}) {
    checkCanRespond(exchange);
    validateObject(given, 'options');
    const options = { ...given };
    for (const [name, type] of [
      ['offset', 'number'],
      ['length', 'number'],
      ['statCheck', 'function'],
    ] as const) {
      const value = options[name];
      if (value !== undefined && typeof value !== type) throw ERR_INVALID_ARG_VALUE(`options.${name}`, value);
    }
    this.exchange = exchange;
    this.options = options;
    this.response = new Outgoing(copyHeaders(headers));
    this.position = Math.max(options.offset || 0, 0);
    this.left = options.length === undefined || options.length < 0 ? Infinity : options.length;
    const status = completeResponse(this.response, options);
    if (forbidsBody(status) || exchange.isHead) throw errors.PAYLOAD_FORBIDDEN(status);
  }

  release(): void {
    if (this.ownsFile) fs.close(this.fd, ignore);
    this.ownsFile = false;
  }

  fail(error: Error): void {
    this.release();
    if (this.options.onError) this.options.onError(error);
    else this.exchange.stream.destroy(error);
  }

  /** The program's check may answer in another way. */
  passesCheck(stats: Stats): boolean {
    const { exchange, options } = this;
    const range = { offset: options.offset ?? 0, length: options.length ?? -1 };
    const check = (): unknown => options.statCheck?.call(exchange.stream, stats, this.response.toObject(), range);
    let passes = false;
    try {
      passes = !exchange.isClosed && check() !== false && !exchange.headersSent && !exchange.isClosed;
      return passes;
    } finally {
      if (!passes) this.release();
    }
  }

  start(): void {
    const { exchange } = this;
    try {
      sendResponse(exchange, this.response, true, this.options);
    } catch (error) {
      this.release();
      exchange.stream.destroy(error as Error);
      return;
    }
    exchange.sendsFile = true;
    exchange.stream.end();
    this.#sendNext();
  }

  #sendNext(): void {
    const { exchange } = this;
    if (exchange.stream.destroyed || exchange.isClosed || this.left <= 0) {
      this.release();
      if (this.left <= 0) exchange.endOutput();
      exchange.settle();
      return;
    }
    const chunk = Buffer.allocUnsafe(Math.min(this.left, CHUNK_SIZE));
    fs.read(this.fd, chunk, 0, chunk.length, this.position, (error: Error | null, size: number) => {
      if (error) {
        exchange.close(codes.NGHTTP2_INTERNAL_ERROR);
        this.release();
        return;
      }
      this.left = size === 0 ? 0 : this.left - size;
      if (this.position !== null) this.position += size;
      const isWaiting = !exchange.stream.destroyed && exchange.queue(chunk.subarray(0, size), 'buffer');
      exchange.afterQueued(isWaiting && this.left > 0, () => this.#sendNext());
    });
  }
}

export function respondWithFD(
  exchange: Exchange,
  file: number | { fd: number },
  headers?: Headers,
  options?: FileOptions,
): void {
  const sending = new FileResponse(exchange, headers, options);
  const fd = file instanceof FileHandle ? file.fd : file;
  if (typeof fd !== 'number') throw ERR_INVALID_ARG_TYPE('fd', ['number', 'FileHandle'], file);
  sending.fd = fd;
  if (sending.options.statCheck === undefined) {
    sending.start();
    return;
  }
  fs.fstat(fd, (error: Error | null, stats: Stats) => {
    if (error) exchange.stream.destroy(error);
    else if (sending.passesCheck(stats)) sending.start();
  });
}

function startWithStats(sending: FileResponse, stats: Stats): void {
  if (stats.isDirectory()) {
    sending.fail(errors.SEND_FILE());
  } else if (!stats.isFile() && (sending.position !== 0 || sending.left !== Infinity)) {
    sending.fail(errors.SEND_FILE_NOSEEK());
  } else if (sending.passesCheck(stats)) {
    if (stats.isFile()) {
      sending.left = Math.max(Math.min(sending.left, stats.size - (sending.position ?? 0)), 0);
      const headers = sending.response.toObject();
      for (const name in headers) if (name.toLowerCase() === 'content-length') delete headers[name];
      headers['content-length'] = sending.left;
    } else {
      sending.position = null;
    }
    sending.start();
  }
}

export function respondWithFile(exchange: Exchange, path: string, headers?: Headers, options?: FileOptions): void {
  const sending = new FileResponse(exchange, headers, options);
  fs.open(path, 'r', (openError: Error | null, fd: number) => {
    if (openError) return sending.fail(openError);
    sending.fd = fd;
    sending.ownsFile = true;
    fs.fstat(fd, (error: Error | null, stats: Stats) => (error ? sending.fail(error) : startWithStats(sending, stats)));
  });
}
