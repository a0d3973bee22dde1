// A certificate as the plain object that TLS sockets give.

import { kHex } from 'native:buffer';
import type { Certificate } from 'native:crypto_certificate';
import { type Key, nistCurveName, writePublic } from 'native:crypto_key';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { toBigInt, toText } from './data.ts';
import { requireDigest } from './digests.ts';
import { kindOf } from './key-kinds.ts';

type Fields<T> = Record<string, T | undefined>;

export interface PeerCertificate {
  subject: Fields<string | string[]>;
  issuer: Fields<string | string[]>;
  subjectaltname?: string;
  infoAccess?: Fields<string[]>;
  ca: boolean;
  modulus?: string;
  exponent?: string;
  pubkey?: Buffer;
  bits?: number;
  valid_from: string;
  valid_to: string;
  fingerprint: string;
  fingerprint256: string;
  fingerprint512: string;
  ext_key_usage?: string[];
  serialNumber: string;
  raw: Buffer;
  asn1Curve?: string;
  nistCurve?: string;
  issuerCertificate?: PeerCertificate;
}

export function fingerprintOf(der: ArrayBuffer, algorithm: string): string {
  const { shared, size } = requireDigest(algorithm, 'algorithm');
  shared.startWith(der);
  return shared
    .finishAsText(size, kHex)
    .toUpperCase()
    .replace(/..(?!$)/g, '$&:');
}

function nameFields(certificate: Certificate, ofIssuer: boolean): Fields<string | string[]> {
  const fields: Fields<string | string[]> = Object.create(null);
  for (const [, , name, value] of certificate.nameAttributes(ofIssuer)) {
    const earlier = fields[name];
    fields[name] = earlier === undefined ? value : [earlier, value].flat();
  }
  return fields;
}

function accessFields(descriptions: string[]): Fields<string[]> {
  const fields: Fields<string[]> = Object.create(null);
  for (const line of descriptions) {
    const colon = line.indexOf(':');
    const [name, value] = [line.slice(0, colon), line.slice(colon + 1)];
    fields[name] = [...(fields[name] ?? []), value.startsWith('"') ? JSON.parse(value) : value];
  }
  return fields;
}

function keyFields(certificate: Certificate): Partial<PeerCertificate> {
  let key: Key;
  try {
    key = certificate.publicKey();
  } catch {
    return {}; // A kind of key that OpenSSL does not know.
  }
  const [point, modulus, exponent] = [key.bytes('pub'), key.number('n'), key.number('e')];
  if (kindOf(key) === 'ec' && point) {
    const asn1Curve = key.text('group');
    return { pubkey: bufferOver(point), bits: key.bits(), asn1Curve, nistCurve: asn1Curve && nistCurveName(asn1Curve) };
  }
  if (!modulus || !exponent) return {};
  return {
    modulus: toText(modulus, 'hex').toUpperCase(),
    exponent: `0x${toBigInt(exponent).toString(16).toUpperCase()}`,
    pubkey: bufferOver(writePublic(key, 'spki', false)),
    bits: key.bits(),
  };
}

export function fieldsOf(certificate: Certificate): PeerCertificate {
  const der = certificate.der();
  const access = certificate.accessDescriptions();
  const { modulus, exponent, pubkey, bits, asn1Curve, nistCurve } = keyFields(certificate);
  return {
    subject: nameFields(certificate, false),
    issuer: nameFields(certificate, true),
    subjectaltname: certificate.alternativeNames()?.join(', '),
    infoAccess: access && accessFields(access),
    ca: certificate.isAuthority(),
    modulus,
    exponent,
    pubkey,
    bits,
    valid_from: certificate.validity(false)[0],
    valid_to: certificate.validity(true)[0],
    fingerprint: fingerprintOf(der, 'sha1'),
    fingerprint256: fingerprintOf(der, 'sha256'),
    fingerprint512: fingerprintOf(der, 'sha512'),
    ext_key_usage: certificate.extendedUsages(),
    serialNumber: certificate.serialNumber(),
    raw: bufferOver(der),
    asn1Curve,
    nistCurve,
  };
}
