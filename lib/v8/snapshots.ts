import { load } from 'eddy:library';
import { optionValue } from 'native:engine';
import { snapshotChunks, snapshotNearLimit, writeSnapshot } from 'native:heap';
import { bufferOver } from '../buffer/memory.ts';
import { validateBoolean, validateObject, validateString, validateUint32 } from '../core/validate.ts';
import { diagnosticName, diagnosticPath } from '../diagnostics/output-file.ts';
import type { Readable } from '../stream/readable.ts';

interface SnapshotOptions {
  exposeInternals?: boolean;
  exposeNumericValues?: boolean;
}

let isWatchingLimit = false;

function readOptions(options: SnapshotOptions): [boolean, boolean] {
  validateObject(options, 'options');
  const { exposeInternals = false, exposeNumericValues = false } = options;
  validateBoolean(exposeInternals, 'options.exposeInternals');
  validateBoolean(exposeNumericValues, 'options.exposeNumericValues');
  return [exposeInternals, exposeNumericValues];
}

export function getHeapSnapshot(options: SnapshotOptions = {}): Readable {
  const stream = new (load('stream/readable').Readable)();
  for (const chunk of snapshotChunks(...readOptions(options))) stream.push(bufferOver(chunk as ArrayBuffer));
  stream.push(null);
  return stream;
}

export function writeHeapSnapshot(filename?: unknown, options: SnapshotOptions = {}): string {
  const fallback = optionValue('--diagnostic-dir') === undefined ? diagnosticName : diagnosticPath;
  const given = Object(filename).href ? load('url/file-url').fileURLToPath(filename as string) : filename;
  const path =
    given === undefined ? fallback('Heap', 'heapsnapshot') : given instanceof Uint8Array ? String(given) : given;
  validateString(path, 'path');
  writeSnapshot(path, ...readOptions(options));
  return path;
}

export function setHeapSnapshotNearHeapLimit(limit: number): void {
  validateUint32(limit, 'limit', 1);
  if (isWatchingLimit) return;
  isWatchingLimit = true;
  snapshotNearLimit(Array.from({ length: Math.min(limit, 100) }, () => diagnosticPath('Heap', 'heapsnapshot')));
}
