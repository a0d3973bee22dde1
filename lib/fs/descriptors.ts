// The operations on open files. See forms.ts for their shape.
import * as native from 'native:files';
import { Buffer } from '../buffer/buffer.ts';
import { normalizeEncoding } from '../buffer/encodings.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { validateBuffer, validateInteger, validateObject } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { abortable } from './abort.ts';
import { isUtf8, type Options, toFd, toMode, toOwner, toSeconds, toSize } from './arguments.ts';
import { type Done, type Mode, shaped } from './forms.ts';
import { type AnyStats, latestBigIntStats, latestStats } from './stats.ts';

export function close(done: Mode, fd: unknown): void {
  native.close(toFd(fd), done);
}

export function fstat(done: Mode<AnyStats>, fd: unknown, options?: Options): AnyStats {
  const file = toFd(fd);
  const step = abortable(options?.signal, (next?: Done<true>) => native.fstat(file, next));
  return shaped<true, AnyStats>(done, step, options?.bigint ? latestBigIntStats : latestStats);
}

export function fsync(done: Mode, fd: unknown): void {
  native.fsync(toFd(fd), done);
}

export function fdatasync(done: Mode, fd: unknown): void {
  native.fdatasync(toFd(fd), done);
}

export function ftruncate(done: Mode, fd: unknown, length?: unknown): void {
  native.ftruncate(toFd(fd), toSize(length), done);
}

export function fchmod(done: Mode, fd: unknown, mode: unknown): void {
  const bits = toMode(mode);
  native.fchmod(toFd(fd), bits, done);
}

export function fchown(done: Mode, fd: unknown, uid: unknown, gid: unknown): void {
  const user = toOwner(uid, 'uid');
  const group = toOwner(gid, 'gid');
  native.fchown(toFd(fd), user, group, done);
}

export function futimes(done: Mode, fd: unknown, atime: unknown, mtime: unknown): void {
  const accessed = toSeconds(atime, 'atime');
  const modified = toSeconds(mtime, 'mtime');
  native.futimes(toFd(fd), accessed, modified, done);
}

function nothingMoved(done: Mode<number>): number {
  if (done !== undefined) nextTick(done, null, 0);
  return 0;
}

function toReadPosition(position: unknown, length: number): number | bigint {
  if (position === null || position === undefined) return -1;
  if (typeof position === 'number') {
    validateInteger(position, 'position', -1);
    return position;
  }
  if (typeof position !== 'bigint') throw ERR_INVALID_ARG_TYPE('position', ['integer', 'bigint'], position);
  const last = 2n ** 63n - 1n - BigInt(length);
  if (position < -1n || position > last) throw ERR_OUT_OF_RANGE('position', `>= -1 && <= ${last}`, position);
  return position;
}

function toPosition(position: unknown): number | bigint {
  return typeof position === 'bigint' || Number.isSafeInteger(position) ? (position as number | bigint) : -1;
}

function validateLength(length: number, room: number): void {
  if (length < 0) throw ERR_OUT_OF_RANGE('length', '>= 0', length);
  if (length > room) throw ERR_OUT_OF_RANGE('length', `<= ${room}`, length);
}

export function read(
  done: Mode<number>,
  fd: unknown,
  buffer: unknown,
  offset: unknown,
  length: unknown,
  position: unknown,
): number {
  const file = toFd(fd);
  validateBuffer(buffer);
  const start = offset ?? 0;
  validateInteger(start, 'offset', 0);
  const size = (length as number) | 0;
  const from = toReadPosition(position, size);
  if (size === 0) return nothingMoved(done);
  if (buffer.byteLength === 0) throw ERR_INVALID_ARG_VALUE('buffer', buffer, 'is empty and cannot be written');
  validateLength(size, buffer.byteLength - start);
  return native.read(file, buffer, start, size, from, done);
}

/** `read`, with its last three arguments as options. */
export function readWith(done: Mode<number>, fd: unknown, buffer: unknown, options: unknown): number {
  if (options !== undefined && options !== null) validateObject(options, 'options');
  validateBuffer(buffer);
  const { offset, length, position } = (options ?? {}) as Options;
  return read(done, fd, buffer, offset, length ?? buffer.byteLength - Number(offset ?? 0), position);
}

/** The buffer of a read that has only options. */
export function bufferIn(options: unknown): unknown {
  if (options !== undefined && options !== null) validateObject(options, 'params');
  const { buffer = Buffer.alloc(16 * 1024) } = (options ?? {}) as Options;
  return buffer;
}

export function validateData(data: unknown, name: string): asserts data is string | ArrayBufferView {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    throw ERR_INVALID_ARG_TYPE(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
}

function writeText(done: Mode<number>, fd: number, text: string, position: unknown, encoding: unknown): number {
  const known = isUtf8(encoding) ? 'utf8' : (normalizeEncoding(encoding) ?? 'utf8');
  if (known === 'hex' && text.length % 2 !== 0) {
    throw ERR_INVALID_ARG_VALUE('encoding', encoding, `is invalid for data of length ${text.length}`);
  }
  const payload = known === 'utf8' ? text : Buffer.from(text, known);
  return native.write(fd, payload, 0, Number.MAX_SAFE_INTEGER, toPosition(position), done);
}

/** After bytes come `offset, length, position`, or those as options. After a string come `position, encoding`. */
export function write(
  done: Mode<number>,
  fd: unknown,
  data: unknown,
  offset?: unknown,
  length?: unknown,
  position?: unknown,
): number {
  const file = toFd(fd);
  validateData(data, 'buffer');
  if (typeof data === 'string') return writeText(done, file, data, offset, length);
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset as Options);
  const start = offset ?? 0;
  validateInteger(start, 'offset', 0);
  if (start > data.byteLength) throw ERR_OUT_OF_RANGE('offset', `<= ${data.byteLength}`, start);
  const size = typeof length === 'number' ? length : data.byteLength - start;
  validateLength(size, data.byteLength - start);
  validateInteger(size, 'length', 0, 2 ** 31 - 1);
  return native.write(file, data, start, size, toPosition(position), done);
}

function validateBuffers(buffers: unknown): asserts buffers is ArrayBufferView[] {
  if (!Array.isArray(buffers) || buffers.findIndex((each) => !ArrayBuffer.isView(each)) >= 0) {
    throw ERR_INVALID_ARG_TYPE('buffers', 'ArrayBufferView[]', buffers);
  }
}

export function readv(done: Mode<number>, fd: unknown, buffers: unknown, position?: unknown): number {
  const file = toFd(fd);
  validateBuffers(buffers);
  return native.readMany(file, buffers, toPosition(position), done);
}

export function writev(done: Mode<number>, fd: unknown, buffers: unknown, position?: unknown): number {
  const file = toFd(fd);
  validateBuffers(buffers);
  return buffers.length === 0 ? nothingMoved(done) : native.writeMany(file, buffers, toPosition(position), done);
}
