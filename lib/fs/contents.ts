// The operations on whole files. See forms.ts for their shape.
import * as native from 'native:files';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateBuffer } from '../core/validate.ts';
import { abortable } from './abort.ts';
import { isUtf8, type Options, type Path, toFd, toFlags, toMode, toOptions, toPath } from './arguments.ts';
import { validateData } from './descriptors.ts';
import { type Done, type Mode, shaped } from './forms.ts';

function toFile(value: unknown): Path | number {
  return typeof value === 'number' && (value | 0) === value ? toFd(value) : toPath(value);
}

/** Puts the bytes in the caller's buffer, or in one that the caller's function gives. */
function moveInto(supply: unknown, bytes: Buffer): Buffer {
  const name = typeof supply === 'function' ? 'options.buffer()' : 'options.buffer';
  const target: unknown = typeof supply === 'function' ? supply(bytes.length) : supply;
  validateBuffer(target, name);
  if (target.byteLength < bytes.length) {
    const reason = `is smaller than the file size of ${bytes.length} bytes`;
    throw ERR_INVALID_ARG_VALUE(`${name}.byteLength`, target.byteLength, reason);
  }
  const view = bufferOver(target.buffer, target.byteOffset, bytes.length);
  view.set(bytes);
  return view;
}

export function readFile(done: Mode<string | Buffer>, path: unknown, options?: unknown): string | Buffer {
  const { encoding, flag, signal, buffer } = toOptions(options);
  if (buffer !== undefined && typeof buffer !== 'function' && !ArrayBuffer.isView(buffer)) {
    throw ERR_INVALID_ARG_TYPE('options.buffer', ['Buffer', 'TypedArray', 'DataView', 'function'], buffer);
  }
  const file = toFile(path);
  const flags = toFlags(flag, 'options.flag');
  const asText = isUtf8(encoding) && buffer === undefined;
  const step = abortable(signal, (next?: Done<string | ArrayBuffer>) => native.readFile(file, flags, asText, next));
  if (asText) return step(done as Mode<string | ArrayBuffer>) as string;
  return shaped(done, step, (memory) => {
    const whole = bufferOver(memory as ArrayBuffer);
    const bytes = buffer === undefined ? whole : moveInto(buffer, whole);
    return encoding && encoding !== 'buffer' ? bytes.toString(encoding) : bytes;
  });
}

export function toFlush({ flush }: Options): boolean {
  const wanted = flush ?? false;
  validateBoolean(wanted, 'options.flush');
  return wanted;
}

function store(done: Mode, path: unknown, data: unknown, options: Options, usualFlag: string): void {
  const { encoding, flag, mode, signal } = options;
  const flush = toFlush(options);
  validateData(data, 'data');
  const payload = typeof data === 'string' && encoding && !isUtf8(encoding) ? Buffer.from(data, encoding) : data;
  const file = toFile(path);
  const flags = toFlags(flag || usualFlag);
  const bits = toMode(mode ?? 0o666);
  abortable(signal, (next?: Done) => native.writeFile(file, payload, flags, bits, flush, next))(done);
}

export function writeFile(done: Mode, path: unknown, data: unknown, options?: unknown): void {
  store(done, path, data, toOptions(options), 'w');
}

export function appendFile(done: Mode, path: unknown, data: unknown, options?: unknown): void {
  store(done, path, data, toOptions(options), 'a');
}
