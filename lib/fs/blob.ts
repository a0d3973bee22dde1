// A Blob over a file, which is read only when the Blob is, and must not have changed by then.
import { blobOver } from '../buffer/blob.ts';
import type { LazyPart } from '../buffer/blob-content.ts';
import { defineError } from '../core/errors.ts';
import { validateObject, validateString } from '../core/validate.ts';
import { DOMException } from '../events/dom-exception.ts';
import { type Options, type Path, toPath } from './arguments.ts';
import { codeOf } from './errors.ts';
import { stat } from './paths.ts';
import { promises } from './promises.ts';
import type { AnyStats } from './stats.ts';

const CHUNK_SIZE = 256 * 1024;

const ERR_CANNOT_OPEN = defineError('ERR_INVALID_ARG_VALUE', TypeError, 'Unable to open file as blob');
const unreadable = (): Error => new DOMException('The blob could not be read', 'NotReadableError');

/** The file is open only meanwhile, since a reader may be dropped half-way. */
async function readChunk(path: Path, original: AnyStats, position: number, length: number): Promise<Uint8Array> {
  const handle = await promises.open(path).catch(() => Promise.reject(unreadable()));
  try {
    const chunk = new Uint8Array(length);
    const { bytesRead } = await handle.read(chunk, 0, length, position);
    const { size, mtimeMs } = await handle.stat();
    if (bytesRead < length || size !== original.size || mtimeMs !== original.mtimeMs) throw unreadable();
    return chunk;
  } finally {
    await handle.close();
  }
}

function partOf(path: Path, original: AnyStats, start: number, end: number): LazyPart {
  return {
    byteLength: end - start,
    subarray: (from, to) => partOf(path, original, start + from, start + to),
    async *read() {
      for (let at = start; at < end || at === start; at += CHUNK_SIZE)
        yield await readChunk(path, original, at, Math.min(end - at, CHUNK_SIZE));
    },
  };
}

export function openAsBlob(path: unknown, options: Options = {}): object {
  validateObject(options, 'options');
  const type = options.type || '';
  validateString(type, 'options.type');
  const file = toPath(path);
  let stats: AnyStats;
  try {
    stats = stat(undefined, file) as AnyStats;
  } catch (error) {
    throw codeOf(error) === 'ERR_ACCESS_DENIED' ? error : ERR_CANNOT_OPEN();
  }
  return blobOver([partOf(file, stats, 0, Number(stats.size))], type);
}
