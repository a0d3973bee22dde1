import { defineError } from '../core/errors.ts';

const quoted = JSON.stringify;

export const ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED = defineError(
  'ERR_CRYPTO_CUSTOM_ENGINE_NOT_SUPPORTED',
  Error,
  'Custom engines not supported by this OpenSSL',
);
export const ERR_MULTIPLE_CALLBACK = defineError('ERR_MULTIPLE_CALLBACK', Error, 'Callback called multiple times');
export const ERR_TLS_ALPN_CALLBACK_INVALID_RESULT = defineError(
  'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT',
  TypeError,
  (value: unknown, offered: string[]) =>
    `ALPN callback returned a value (${value}) that did not match any of the client's offered protocols (${offered.join(', ')})`,
);
export const ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS = defineError(
  'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS',
  TypeError,
  'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive',
);
export const ERR_TLS_CERT_ALTNAME_FORMAT = defineError(
  'ERR_TLS_CERT_ALTNAME_FORMAT',
  SyntaxError,
  'Invalid subject alternative name string',
);
export const ERR_TLS_CERT_ALTNAME_INVALID = defineError(
  'ERR_TLS_CERT_ALTNAME_INVALID',
  Error,
  (reason: string) => `Hostname/IP does not match certificate's altnames: ${reason}`,
);
export const ERR_TLS_DH_PARAM_SIZE = defineError(
  'ERR_TLS_DH_PARAM_SIZE',
  Error,
  (size: number) => `DH parameter size ${size} is less than 2048`,
);
export const ERR_TLS_HANDSHAKE_TIMEOUT = defineError('ERR_TLS_HANDSHAKE_TIMEOUT', Error, 'TLS handshake timeout');
export const ERR_TLS_INVALID_CONTEXT = defineError(
  'ERR_TLS_INVALID_CONTEXT',
  TypeError,
  'context must be a SecureContext',
);
export const ERR_TLS_INVALID_PROTOCOL_METHOD = defineError(
  'ERR_TLS_INVALID_PROTOCOL_METHOD',
  TypeError,
  (method: string) =>
    /^SSLv[23]_/.test(method) ? `${method.slice(0, 5)} methods disabled` : `Unknown method: ${method}`,
);
export const ERR_TLS_INVALID_PROTOCOL_VERSION = defineError(
  'ERR_TLS_INVALID_PROTOCOL_VERSION',
  TypeError,
  (version: unknown, side: string) => `${quoted(version)} is not a valid ${side} TLS protocol version`,
);
export const ERR_TLS_INVALID_STATE = defineError(
  'ERR_TLS_INVALID_STATE',
  Error,
  'TLS socket connection must be securely established',
);
export const ERR_TLS_PROTOCOL_VERSION_CONFLICT = defineError(
  'ERR_TLS_PROTOCOL_VERSION_CONFLICT',
  TypeError,
  (version: unknown, method: unknown) =>
    `TLS protocol version ${quoted(version)} conflicts with secureProtocol ${quoted(method)}`,
);
export const ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED = defineError(
  'ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED',
  Error,
  'Failed to set PSK identity hint',
);
export const ERR_TLS_RENEGOTIATION_DISABLED = defineError(
  'ERR_TLS_RENEGOTIATION_DISABLED',
  Error,
  'TLS session renegotiation disabled for this socket',
);
export const ERR_TLS_REQUIRED_SERVER_NAME = defineError(
  'ERR_TLS_REQUIRED_SERVER_NAME',
  Error,
  '"servername" is required parameter for Server.addContext',
);
export const ERR_TLS_SESSION_ATTACK = defineError(
  'ERR_TLS_SESSION_ATTACK',
  Error,
  'TLS session renegotiation attack detected',
);
export const ERR_TLS_SNI_FROM_SERVER = defineError(
  'ERR_TLS_SNI_FROM_SERVER',
  Error,
  'Cannot issue SNI from a TLS server-side socket',
);

export const connectionReset = (message: string): Error => Object.assign(new Error(message), { code: 'ECONNRESET' });
