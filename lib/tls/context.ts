// From a program's options to a native context.
import { compressionAlgorithms, TlsContext } from 'native:tls_context';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateArray, validateBuffer, validateInt32, validateInteger, validateString } from '../core/validate.ts';
import { constants } from '../crypto/constants.ts';
import { toBytes, toText } from '../crypto/data.ts';
import { Memo } from '../crypto/memo.ts';
import { emitWarning } from '../process/warnings.ts';
import { tls } from './defaults.ts';
import {
  ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED,
  ERR_TLS_INVALID_PROTOCOL_METHOD,
  ERR_TLS_INVALID_PROTOCOL_VERSION,
  ERR_TLS_PROTOCOL_VERSION_CONFLICT,
} from './errors.ts';

type Pem = string | ArrayBufferView;
type Several<T> = T | T[];

export interface SecureContextOptions {
  allowPartialTrustChain?: boolean;
  ca?: Several<Pem>;
  cert?: Several<Pem>;
  certificateCompression?: string[];
  ciphers?: string;
  clientCertEngine?: string;
  crl?: Several<Pem>;
  dhparam?: Pem;
  ecdhCurve?: string;
  honorCipherOrder?: boolean;
  key?: Several<Pem | { pem: Pem; passphrase?: string }>;
  maxVersion?: string;
  minVersion?: string;
  passphrase?: string;
  pfx?: Several<Pem | { buf: Pem; passphrase?: string }>;
  privateKeyEngine?: string;
  privateKeyIdentifier?: string;
  secureOptions?: number;
  secureProtocol?: string;
  sessionIdContext?: string;
  sessionTimeout?: number;
  sigalgs?: string;
  ticketKeys?: ArrayBufferView;
}

export const CONTEXT_OPTIONS =
  `allowPartialTrustChain ca cert certificateCompression ciphers clientCertEngine crl dhparam
  ecdhCurve honorCipherOrder key maxVersion minVersion passphrase pfx privateKeyEngine privateKeyIdentifier
  secureOptions secureProtocol sessionIdContext sessionTimeout sigalgs ticketKeys`.split(
    /\s+/,
  ) as (keyof SecureContextOptions)[];

const VERSIONS = new Map([
  ['TLSv1', constants.TLS1_VERSION],
  ['TLSv1.1', constants.TLS1_1_VERSION],
  ['TLSv1.2', constants.TLS1_2_VERSION],
  ['TLSv1.3', constants.TLS1_3_VERSION],
]);

const isGiven = <T>(value: T): value is NonNullable<T> => value !== undefined && value !== null;
const listOf = <T>(value: Several<T> | undefined): T[] => (Array.isArray(value) ? value : value ? [value] : []);

function versionNumber(name: string, side: string): number {
  const number = VERSIONS.get(name);
  if (number === undefined) throw ERR_TLS_INVALID_PROTOCOL_VERSION(name, side);
  return number;
}

function versionRange(method: string | undefined, least?: string, most?: string): [number, number] {
  if (method && isGiven(least ?? most)) throw ERR_TLS_PROTOCOL_VERSION_CONFLICT(least ?? most, method);
  const min = versionNumber(least ?? tls.DEFAULT_MIN_VERSION, 'minimum');
  const max = versionNumber(most ?? tls.DEFAULT_MAX_VERSION, 'maximum');
  if (!method) return [min, max];
  const family = /^(SSLv23|TLS|TLSv1|TLSv1_[12])_(?:client_|server_)?method$/.exec(method)?.[1];
  if (family === undefined) throw ERR_TLS_INVALID_PROTOCOL_METHOD(method);
  if (family === 'SSLv23') return [min, constants.TLS1_2_VERSION];
  const only = VERSIONS.get(family.replace('_', '.')) ?? 0;
  return [only, only];
}

function pemBytes(value: unknown, name: string): Uint8Array {
  if (typeof value === 'string' || ArrayBuffer.isView(value)) return toBytes(value, name);
  throw ERR_INVALID_ARG_TYPE(`options.${name}`, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

export const SecureContext = legacyConstructor(
  class SecureContext {
    declare context: TlsContext;

    static construct(self: SecureContext, method?: string, options?: number, least?: string, most?: string): void {
      self.context = new TlsContext(...versionRange(method, least, most));
      if (!options) return;
      validateInteger(options, 'secureOptions');
      self.context.addOptions(options >>> 0);
    }
  },
);
export type SecureContext = InstanceType<typeof SecureContext>;

// Packages reach for these on `secureContext.context`.
Object.assign(TlsContext.prototype, {
  addCACert(this: TlsContext, pem: Pem): void {
    this.addAuthorities(pemBytes(pem, 'ca'));
  },
  addCRL(this: TlsContext, pem: Pem): void {
    this.addRevocations(pemBytes(pem, 'crl'));
  },
  setCert(this: TlsContext, pem: Pem): void {
    this.useChain(pemBytes(pem, 'cert'));
  },
  setKey(this: TlsContext, pem: Pem, passphrase?: string): void {
    if (isGiven(passphrase)) validateString(passphrase, 'options.passphrase');
    this.useKey(pemBytes(pem, 'key'), isGiven(passphrase) ? toBytes(passphrase, 'passphrase') : undefined);
  },
  setOptions(this: TlsContext, options = 0): void {
    TlsContext.prototype.addOptions.call(this, options);
  },
});

type Extended = TlsContext & { setKey(pem: unknown, passphrase?: string): void };

/** One list names the suites of TLS 1.3 and the ciphers of older versions, which OpenSSL takes apart. */
function splitCiphers(list: string): [suites: string, older: string] {
  const names = list.split(':');
  const isSuite = (name: string): boolean => /^!?TLS_/.test(name);
  const [suites, older] = [names.filter(isSuite), names.filter((name) => name !== '' && !isSuite(name))];
  if (suites.length + older.length === 0) throw ERR_INVALID_ARG_VALUE('options.ciphers', names);
  return [suites.join(':'), older.join(':')];
}

function setAlgorithms(context: TlsContext, options: SecureContextOptions): void {
  const { ciphers, sigalgs, ecdhCurve = tls.DEFAULT_ECDH_CURVE, dhparam, certificateCompression } = options;
  if (isGiven(ciphers)) validateString(ciphers, 'options.ciphers');
  context.setCiphers(...splitCiphers(ciphers || tls.DEFAULT_CIPHERS));
  if (isGiven(sigalgs)) {
    validateString(sigalgs, 'options.sigalgs');
    if (sigalgs === '') throw ERR_INVALID_ARG_VALUE('options.sigalgs', sigalgs);
    context.setSignatureAlgorithms(sigalgs);
  }
  validateString(ecdhCurve, 'options.ecdhCurve');
  if (ecdhCurve !== 'auto') context.setGroups(ecdhCurve);
  if (isGiven(dhparam)) {
    const bits = context.setDhParameters(dhparam === 'auto' ? undefined : pemBytes(dhparam, 'dhparam'));
    if (bits > 0 && bits < 2048) emitWarning('DH parameter is less than 2048 bits', 'SecurityWarning');
  }
  if (isGiven(certificateCompression)) setCompression(context, certificateCompression);
}

/** It is only ever an offer, so what this OpenSSL lacks is left out. */
function setCompression(context: TlsContext, names: string[]): void {
  validateArray(names, 'options.certificateCompression');
  const available = new Map(compressionAlgorithms());
  const ids = names.flatMap((name, index) => {
    if (['zlib', 'brotli', 'zstd'].includes(name)) return available.get(name) ?? [];
    throw ERR_INVALID_ARG_VALUE(
      `options.certificateCompression[${index}]`,
      name,
      "must be 'zlib', 'brotli', or 'zstd'",
    );
  });
  if (ids.length > 0) context.setCompression(ids);
}

function setTrust(context: TlsContext, { ca, crl, allowPartialTrustChain }: SecureContextOptions): void {
  if (!ca) context.trustDefaults();
  for (const pem of listOf(ca)) context.addAuthorities(pemBytes(pem, 'ca'));
  for (const pem of listOf(crl)) context.addRevocations(pemBytes(pem, 'crl'));
  if (allowPartialTrustChain) context.allowPartialChains();
}

function setIdentity(context: Extended, { cert, key, pfx, passphrase }: SecureContextOptions): void {
  for (const pem of listOf(cert)) context.useChain(pemBytes(pem, 'cert'));
  for (const each of listOf(key)) {
    const own = Array.isArray(key) ? (each as { pem?: Pem; passphrase?: string } | null) : null;
    context.setKey(
      own?.pem === undefined ? each : own.pem,
      own?.passphrase === undefined ? passphrase : own.passphrase,
    );
  }
  for (const each of listOf(pfx)) {
    const own = each as { buf?: Pem; passphrase?: string };
    const secret = own.passphrase || passphrase;
    context.usePkcs12(pemBytes(own.buf ?? each, 'pfx'), secret ? pemBytes(secret, 'passphrase') : undefined);
  }
}

function refuseEngines(options: SecureContextOptions): void {
  const { privateKeyIdentifier, privateKeyEngine, clientCertEngine } = options;
  if (isGiven(privateKeyIdentifier) && !isGiven(privateKeyEngine)) {
    throw ERR_INVALID_ARG_VALUE('options.privateKeyEngine', privateKeyEngine);
  }
  for (const name of ['privateKeyIdentifier', 'privateKeyEngine', 'clientCertEngine'] as const) {
    if (!isGiven(options[name]) || typeof options[name] === 'string') continue;
    throw ERR_INVALID_ARG_TYPE(`options.${name}`, ['string', 'null', 'undefined'], options[name]);
  }
  if (isGiven(privateKeyIdentifier ?? clientCertEngine)) throw ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED();
}

function setSessions(
  context: TlsContext,
  { sessionIdContext, sessionTimeout, ticketKeys }: SecureContextOptions,
): void {
  if (isGiven(sessionIdContext)) {
    validateString(sessionIdContext, 'options.sessionIdContext');
    context.setSessionScope(toBytes(sessionIdContext, 'options.sessionIdContext'));
  }
  if (isGiven(ticketKeys)) {
    validateBuffer(ticketKeys, 'options.ticketKeys');
    const size = ticketKeys.byteLength;
    if (size !== 48) throw ERR_INVALID_ARG_VALUE('options.ticketKeys', size, 'must be exactly 48 bytes');
    context.setTicketKeys(ticketKeys);
  }
  if (isGiven(sessionTimeout)) {
    validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
    context.setSessionTimeout(sessionTimeout);
  }
}

export function createSecureContext(given?: SecureContextOptions): SecureContext {
  const options = given || {};
  const secure = new SecureContext(
    options.secureProtocol,
    options.secureOptions,
    options.minVersion,
    options.maxVersion,
  );
  const { context } = secure;
  if (options.honorCipherOrder) context.addOptions(constants.SSL_OP_CIPHER_SERVER_PREFERENCE);
  refuseEngines(options);
  // First, as the list of ciphers may lower the level of security that keys are held to.
  setAlgorithms(context, options);
  setTrust(context, options);
  setIdentity(context as Extended, options);
  setSessions(context, options);
  return secure;
}
tls.createSecureContext = createSecureContext;

export const toSecureContext = (source: SecureContext | SecureContextOptions): SecureContext =>
  source instanceof SecureContext ? source : tls.createSecureContext(source);

export const clientContexts = new Memo<TlsContext>();

function describe(value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return { bytes: toText(value, 'base64') };
  if (Array.isArray(value)) return value.map(describe);
  if (typeof value !== 'object' || value === null) return `${typeof value} ${String(value)}`;
  return { fields: ['pem', 'buf', 'passphrase'].map((name) => describe(Reflect.get(value, name))) };
}

/** Making a context can cost more than a handshake, so connections with the same options share one. */
export function contextForClient(options: SecureContextOptions): TlsContext {
  const make = (): TlsContext => tls.createSecureContext({ ciphers: tls.DEFAULT_CIPHERS, ...options }).context;
  if (tls.createSecureContext !== createSecureContext) return make();
  const defaults = [tls.DEFAULT_CIPHERS, tls.DEFAULT_ECDH_CURVE, tls.DEFAULT_MIN_VERSION, tls.DEFAULT_MAX_VERSION];
  return clientContexts.get(JSON.stringify([defaults, CONTEXT_OPTIONS.map((name) => describe(options[name]))]), make);
}
