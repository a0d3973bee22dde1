// What `send` takes as a message.
import { Buffer } from '../buffer/buffer.ts';
import { ERR_BUFFER_OUT_OF_BOUNDS } from '../buffer/errors.ts';
import { bytesOf } from '../buffer/kinds.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';

export type Payload = string | ArrayBufferView;

const TYPES = ['Buffer', 'TypedArray', 'DataView', 'string'];

const isPayload = (value: unknown): value is Payload => typeof value === 'string' || ArrayBuffer.isView(value);
const toBytes = (payload: Payload): Uint8Array =>
  typeof payload === 'string' ? Buffer.from(payload) : bytesOf(payload);

export function wholePayload(message: unknown): Payload {
  if (isPayload(message)) return message;
  if (!Array.isArray(message)) throw ERR_INVALID_ARG_TYPE('buffer', TYPES, message);
  if (!message.every(isPayload)) throw ERR_INVALID_ARG_TYPE('buffer list arguments', TYPES, message);
  return Buffer.concat(message.map(toBytes));
}

export function partOfPayload(message: unknown, offset: number, length: number): Payload {
  if (!isPayload(message)) throw ERR_INVALID_ARG_TYPE('buffer', TYPES, message);
  const bytes = toBytes(message);
  if (offset > bytes.length) throw ERR_BUFFER_OUT_OF_BOUNDS('offset');
  if (offset + length > bytes.length) throw ERR_BUFFER_OUT_OF_BOUNDS('length');
  return bytes.subarray(offset, offset + length);
}
