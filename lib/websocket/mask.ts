// `http.websocketMask` and `http.websocketUnmask`, for packages that do their own framing.
import { applyMask } from 'native:websocket';
import { bytesOf } from '../buffer/kinds.ts';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBuffer, validateInteger } from '../core/validate.ts';

function readMask(mask: ArrayBufferView): number {
  validateBuffer(mask, 'mask');
  if (mask.byteLength !== 4) throw ERR_INVALID_ARG_VALUE('mask', mask, 'must be 4 bytes long');
  const bytes = mask instanceof Uint8Array ? mask : bytesOf(mask);
  return (bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | (bytes[3] << 24)) >>> 0;
}

export function websocketMask(
  source: ArrayBufferView,
  mask: ArrayBufferView,
  output: ArrayBufferView,
  offset: number,
  length: number,
): void {
  validateBuffer(source, 'source');
  const key = readMask(mask);
  validateBuffer(output, 'output');
  validateInteger(offset, 'offset', 0, output.byteLength);
  validateInteger(length, 'length', 0, Math.min(source.byteLength, output.byteLength - offset));
  applyMask(source, key, output, offset, length);
}

export function websocketUnmask(buffer: ArrayBufferView, mask: ArrayBufferView): void {
  validateBuffer(buffer, 'buffer');
  applyMask(buffer, readMask(mask), buffer, 0, buffer.byteLength);
}
