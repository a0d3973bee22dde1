import {
  Certificate,
  kAlwaysCheckSubject,
  kMultiLabelWildcards,
  kNeverCheckSubject,
  kNoPartialWildcards,
  kNoWildcards,
  kSingleLabelSubdomains,
  readCertificate,
  readPkcs12,
} from 'native:crypto_certificate';
import type { Key } from 'native:crypto_key';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { inspectFields } from '../core/inspect-fields.ts';
import { kInspect } from '../core/properties.ts';
import { validateBoolean, validateObject, validateString } from '../core/validate.ts';
import { defineCloneable } from '../worker/transferable.ts';
import { fieldsOf, fingerprintOf, type PeerCertificate } from './certificate-fields.ts';
import { type Binary, type BinaryLike, requireBinary, toBytes } from './data.ts';
import { invalidValue } from './errors.ts';
import { type KeyObject, keyObjectOf, materialOf } from './key-object.ts';

interface CheckOptions {
  subject?: string;
  wildcards?: boolean;
  partialWildcards?: boolean;
  multiLabelWildcards?: boolean;
  singleLabelSubdomains?: boolean;
}

const SUBJECT_FLAGS = new Map([
  ['default', 0],
  ['always', kAlwaysCheckSubject],
  ['never', kNeverCheckSubject],
]);

/** Each option, its default, and the flag that departs from the default. */
const SWITCHES = [
  ['wildcards', true, kNoWildcards],
  ['partialWildcards', true, kNoPartialWildcards],
  ['multiLabelWildcards', false, kMultiLabelWildcards],
  ['singleLabelSubdomains', false, kSingleLabelSubdomains],
] as const;

const INSPECTED = [
  ...['subject', 'subjectAltName', 'issuer', 'infoAccess', 'validFrom', 'validTo', 'validFromDate', 'validToDate'],
  ...['fingerprint', 'fingerprint256', 'fingerprint512', 'keyUsage', 'serialNumber'],
  ...['signatureAlgorithm', 'signatureAlgorithmOid'],
];

function readQuery(text: string, name: string, options: CheckOptions = {}): [string, number] {
  validateString(text, name);
  validateObject(options, 'options');
  const { subject = 'default' } = options;
  validateString(subject, 'options.subject');
  let flags = SUBJECT_FLAGS.get(subject);
  if (flags === undefined) throw ERR_INVALID_ARG_VALUE('options.subject', subject);
  for (const [option, usual, flag] of SWITCHES) {
    const value = options[option];
    if (value !== undefined) validateBoolean(value, `options.${option}`);
    if (value === !usual) flags |= flag;
  }
  if (text.includes('\0')) throw invalidValue(`Invalid ${name}`);
  return [text, flags];
}

function keyOf(key: KeyObject, type: 'public' | 'private'): Key {
  const material = materialOf(key, 'pkey');
  if (material.type !== type) throw ERR_INVALID_ARG_VALUE('pkey', key);
  return material.key;
}

function structuredName(certificate: Certificate, ofIssuer: boolean) {
  const groups = Map.groupBy(certificate.nameAttributes(ofIssuer), ([group]) => group).values();
  const rdns = Array.from(groups, (group) => group.map(([, oid, , value]) => ({ oid, value })));
  return { raw: bufferOver(certificate.nameDer(ofIssuer)), rdns };
}

export class X509Certificate {
  /** The certificate, then its issuers as far as they are known. */
  readonly #chain: Certificate[];
  readonly #own: Certificate;
  #issuer: X509Certificate | undefined;
  #publicKey: KeyObject | undefined;

  static {
    defineCloneable(X509Certificate, 'crypto/x509', {
      pack: (certificate) => certificate.#chain,
      unpack: (chain) => new X509Certificate(chain),
    });
  }

  constructor(source: BinaryLike | Certificate[]) {
    const isChain = Array.isArray(source) && source[0] instanceof Certificate;
    this.#chain = isChain ? source : [readCertificate(toBytes(source, 'buffer'))];
    this.#own = this.#chain[0];
  }

  get subject(): string | undefined {
    return this.#own.nameText(false) || undefined;
  }

  get subjectAltName(): string | undefined {
    return this.#own.alternativeNames()?.join(', ');
  }

  get issuer(): string | undefined {
    return this.#own.nameText(true) || undefined;
  }

  get issuerCertificate(): X509Certificate | undefined {
    if (this.#chain.length > 1) this.#issuer ??= new X509Certificate(this.#chain.slice(1));
    return this.#issuer;
  }

  get infoAccess(): string | undefined {
    return this.#own.accessDescriptions()?.join('\n');
  }

  get validFrom(): string {
    return this.#own.validity(false)[0];
  }

  get validTo(): string {
    return this.#own.validity(true)[0];
  }

  get validFromDate(): Date {
    return new Date(this.#own.validity(false)[1] * 1000);
  }

  get validToDate(): Date {
    return new Date(this.#own.validity(true)[1] * 1000);
  }

  get fingerprint(): string {
    return fingerprintOf(this.#own.der(), 'sha1');
  }

  get fingerprint256(): string {
    return fingerprintOf(this.#own.der(), 'sha256');
  }

  get fingerprint512(): string {
    return fingerprintOf(this.#own.der(), 'sha512');
  }

  get keyUsage(): string[] | undefined {
    return this.#own.extendedUsages();
  }

  get serialNumber(): string {
    return this.#own.serialNumber();
  }

  get signatureAlgorithm(): string | undefined {
    const [oid, name] = this.#own.signature();
    return name === oid ? undefined : name;
  }

  get signatureAlgorithmOid(): string {
    return this.#own.signature()[0];
  }

  get version(): number {
    return this.#own.version();
  }

  get subjectName(): ReturnType<typeof structuredName> {
    return structuredName(this.#own, false);
  }

  get issuerName(): ReturnType<typeof structuredName> {
    return structuredName(this.#own, true);
  }

  get extensions(): { oid: string; critical: boolean; value: Buffer }[] {
    return this.#own.extensions().map(([oid, critical, value]) => ({ oid, critical, value: bufferOver(value) }));
  }

  get tbs(): Buffer {
    return bufferOver(this.#own.signedPart());
  }

  get signature(): { algorithm: { oid: string; parameters: Buffer | undefined }; value: Buffer } {
    const [oid, , settings, value] = this.#own.signature();
    const parameters = settings.byteLength > 0 ? bufferOver(settings) : undefined;
    return { algorithm: { oid, parameters }, value: bufferOver(value) };
  }

  get raw(): Buffer {
    return bufferOver(this.#own.der());
  }

  get publicKey(): KeyObject {
    this.#publicKey ??= keyObjectOf({ type: 'public', key: this.#own.publicKey() });
    return this.#publicKey;
  }

  get ca(): boolean {
    return this.#own.isAuthority();
  }

  toString(): string {
    return this.#own.pem();
  }

  toJSON(): string {
    return this.#own.pem();
  }

  checkHost(name: string, options?: CheckOptions): string | undefined {
    return this.#own.matchHost(...readQuery(name, 'name', options));
  }

  checkEmail(email: string, options?: CheckOptions): string | undefined {
    return this.#own.matchesEmail(...readQuery(email, 'email', options)) ? email : undefined;
  }

  checkIP(address: string, options?: CheckOptions): string | undefined {
    return this.#own.matchesAddress(...readQuery(address, 'ip', options)) ? address : undefined;
  }

  checkIssued(issuer: X509Certificate): boolean {
    if (Object(issuer) !== issuer || !(#own in issuer))
      throw ERR_INVALID_ARG_TYPE('otherCert', 'X509Certificate', issuer);
    return this.#own.wasIssuedBy(issuer.#own);
  }

  checkPrivateKey(key: KeyObject): boolean {
    return this.#own.matchesKey(keyOf(key, 'private'));
  }

  verify(key: KeyObject): boolean {
    return this.#own.wasSignedBy(keyOf(key, 'public'));
  }

  toLegacyObject(): PeerCertificate {
    return fieldsOf(this.#own);
  }

  [kInspect](depth: number, options: object): string {
    const fields = Object.fromEntries(INSPECTED.map((name) => [name, Reflect.get(this, name)]));
    return inspectFields('X509Certificate', fields, depth, options);
  }
}

export function parsePKCS12(bundle: Binary, options: { passphrase?: BinaryLike } = {}) {
  const der = requireBinary(bundle, 'bundle');
  validateObject(options, 'options');
  const passphrase = options.passphrase === undefined ? undefined : toBytes(options.passphrase, 'options.passphrase');
  const { key, certificate, others } = readPkcs12(der, passphrase);
  return {
    privateKey: key ? keyObjectOf({ type: 'private', key }) : null,
    certificate: certificate ? new X509Certificate([certificate]) : null,
    additionalCertificates: others.map((other) => new X509Certificate([other])),
  };
}
