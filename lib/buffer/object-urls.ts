// blob: URLs. Each thread has its own.
import { randomId } from 'native:buffer';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { URL } from '../url/url.ts';
import { type Blob, blobContent, blobOver, isBlob } from './blob.ts';
import type { Content } from './blob-content.ts';
import { Buffer } from './buffer.ts';

const registered = new Map<string, Content>();

function keyOf(url: unknown): string {
  const parsed = URL.parse(url);
  return parsed === null ? '' : parsed.protocol + parsed.pathname;
}

function randomUuid(): string {
  const bytes = Buffer.from(randomId());
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function createObjectURL(blob: Blob): string {
  if (!isBlob(blob)) throw ERR_INVALID_ARG_TYPE('obj', 'Blob', blob);
  const url = `blob:nodedata:${randomUuid()}`;
  registered.set(url, blobContent(blob));
  return url;
}

export function revokeObjectURL(url: string): void {
  registered.delete(keyOf(url));
}

export function resolveObjectURL(url: string): Blob | undefined {
  const content = registered.get(keyOf(url));
  return content && blobOver(content.parts, content.type);
}
