import { defaultAuthorities, extraAuthorities, setDefaultAuthorities, systemAuthorities } from 'native:tls_trust';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateArray, validateString } from '../core/validate.ts';
import { toBytes } from '../crypto/data.ts';
import { clientContexts } from './context.ts';

const SOURCES = new Map([
  ['default', defaultAuthorities],
  ['system', systemAuthorities],
  // Eddy ships no certificates, so that they are as fresh as the system's.
  ['bundled', () => systemAuthorities().map((pem) => pem.trimEnd())],
  ['extra', extraAuthorities],
]);

const lists = new Map<string, readonly string[]>();

export function getCACertificates(type = 'default'): readonly string[] {
  validateString(type, 'type');
  const source = SOURCES.get(type);
  if (source === undefined) throw ERR_INVALID_ARG_VALUE('type', type);
  const list = lists.get(type) ?? Object.freeze([...new Set(source())]);
  lists.set(type, list);
  return list;
}

export function setDefaultCACertificates(certs: (string | ArrayBufferView)[]): void {
  validateArray(certs, 'certs');
  const texts = certs.map((pem, index) => {
    if (typeof pem === 'string' || ArrayBuffer.isView(pem)) return toBytes(pem, 'certs');
    throw ERR_INVALID_ARG_TYPE(`certs[${index}]`, ['string', 'ArrayBufferView'], pem);
  });
  setDefaultAuthorities(texts);
  lists.delete('default');
  clientContexts.clear();
}
