// Lists of application protocols as TLS sends them: each name follows its length.
import { Buffer } from '../buffer/buffer.ts';
import { bytesOf } from '../buffer/kinds.ts';
import { outOfRange } from '../crypto/errors.ts';

export type Protocols = readonly string[] | ArrayBufferView;

export function encodeProtocols(protocols: Protocols | undefined): Buffer | undefined {
  if (ArrayBuffer.isView(protocols)) return Buffer.from(bytesOf(protocols));
  if (!Array.isArray(protocols)) return undefined;
  const parts = protocols.flatMap((protocol: string, index) => {
    const name = Buffer.from(protocol);
    if (name.length <= 255) return [Uint8Array.of(name.length), name];
    const subject = `The byte length of the protocol at index ${index}`;
    throw outOfRange(`${subject} exceeds the maximum length. It must be <= 255. Received ${name.length}`);
  });
  return Buffer.concat(parts);
}

export function decodeProtocols(encoded: ArrayBuffer): string[] {
  const bytes = Buffer.from(encoded);
  const names: string[] = [];
  for (let at = 0; at < bytes.length; at += bytes[at] + 1)
    names.push(bytes.toString('utf8', at + 1, at + 1 + bytes[at]));
  return names;
}

export function convertALPNProtocols(protocols: Protocols, out: { ALPNProtocols?: Protocols }): void {
  const encoded = encodeProtocols(protocols);
  if (encoded !== undefined) out.ALPNProtocols = encoded;
}
