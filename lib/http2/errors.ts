import { errorText } from 'native:http2';
import { defineError } from '../core/errors.ts';
import { codes } from './protocol.ts';

const define: typeof defineError = (name, Base, message) => defineError(`ERR_HTTP2_${name}`, Base, message);

export const ALTSVC_INVALID_ORIGIN = define(
  'ALTSVC_INVALID_ORIGIN',
  TypeError,
  'HTTP/2 ALTSVC frames require a valid origin',
);
export const ALTSVC_LENGTH = define('ALTSVC_LENGTH', TypeError, 'HTTP/2 ALTSVC frames are limited to 16382 bytes');
export const CONNECT_AUTHORITY = define(
  'CONNECT_AUTHORITY',
  Error,
  ':authority header is required for CONNECT requests',
);
export const CONNECT_PATH = define('CONNECT_PATH', Error, 'The :path header is forbidden for CONNECT requests');
export const CONNECT_SCHEME = define('CONNECT_SCHEME', Error, 'The :scheme header is forbidden for CONNECT requests');
export const GOAWAY_SESSION = define('GOAWAY_SESSION', Error, 'New streams cannot be created after receiving a GOAWAY');
export const HEADERS_AFTER_RESPOND = define(
  'HEADERS_AFTER_RESPOND',
  Error,
  'Cannot specify additional headers after response initiated',
);
export const HEADERS_SENT = define('HEADERS_SENT', Error, 'Response has already been initiated.');
export const HEADER_SINGLE_VALUE = define(
  'HEADER_SINGLE_VALUE',
  TypeError,
  (name: string) => `Header field "${name}" must only have a single value`,
);
export const INFO_STATUS_NOT_ALLOWED = define(
  'INFO_STATUS_NOT_ALLOWED',
  RangeError,
  'Informational status codes cannot be used',
);
export const INVALID_CONNECTION_HEADERS = define(
  'INVALID_CONNECTION_HEADERS',
  TypeError,
  (name: string) => `HTTP/1 Connection specific headers are forbidden: "${name}"`,
);
export const INVALID_HEADER_VALUE = define(
  'INVALID_HEADER_VALUE',
  TypeError,
  (value: unknown, name: string) => `Invalid value "${value}" for header "${name}"`,
);
export const INVALID_INFO_STATUS = define(
  'INVALID_INFO_STATUS',
  RangeError,
  (status: unknown) => `Invalid informational status code: ${status}`,
);
export const INVALID_ORIGIN = define('INVALID_ORIGIN', TypeError, 'HTTP/2 ORIGIN frames require a valid origin');
export const INVALID_PACKED_SETTINGS_LENGTH = define(
  'INVALID_PACKED_SETTINGS_LENGTH',
  RangeError,
  'Packed settings length must be a multiple of six',
);
export const INVALID_PSEUDOHEADER = define(
  'INVALID_PSEUDOHEADER',
  TypeError,
  (name: string) => `"${name}" is an invalid pseudoheader or is used incorrectly`,
);
export const INVALID_SESSION = define('INVALID_SESSION', Error, 'The session has been destroyed');
export const INVALID_STREAM = define('INVALID_STREAM', Error, 'The stream has been destroyed');
export const MAX_PENDING_SETTINGS_ACK = define(
  'MAX_PENDING_SETTINGS_ACK',
  Error,
  'Maximum number of pending settings acknowledgements',
);
export const NESTED_PUSH = define('NESTED_PUSH', Error, 'A push stream cannot initiate another push stream.');
export const NO_SOCKET_MANIPULATION = define(
  'NO_SOCKET_MANIPULATION',
  Error,
  'HTTP/2 sockets should not be directly manipulated (e.g. read and written)',
);
export const ORIGIN_LENGTH = define('ORIGIN_LENGTH', TypeError, 'HTTP/2 ORIGIN frames are limited to 16382 bytes');
export const OUT_OF_STREAMS = define(
  'OUT_OF_STREAMS',
  Error,
  'No stream ID is available because maximum stream ID has been reached',
);
export const PAYLOAD_FORBIDDEN = define(
  'PAYLOAD_FORBIDDEN',
  Error,
  (status: number) => `Responses with ${status} status must not have a payload`,
);
export const PING_CANCEL = define('PING_CANCEL', Error, 'HTTP2 ping cancelled');
export const PING_LENGTH = define('PING_LENGTH', RangeError, 'HTTP2 ping payload must be 8 bytes');
export const PSEUDOHEADER_NOT_ALLOWED = define(
  'PSEUDOHEADER_NOT_ALLOWED',
  TypeError,
  'Cannot set HTTP/2 pseudo-headers',
);
export const PUSH_DISABLED = define('PUSH_DISABLED', Error, 'HTTP/2 client has disabled push streams');
export const SEND_FILE = define('SEND_FILE', Error, 'Directories cannot be sent');
export const SEND_FILE_NOSEEK = define(
  'SEND_FILE_NOSEEK',
  Error,
  'Offset or length can only be specified for regular files',
);
export const SESSION_ERROR = define('SESSION_ERROR', Error, (code: number) => `Session closed with error code ${code}`);
export const SOCKET_BOUND = define('SOCKET_BOUND', Error, 'The socket is already bound to an Http2Session');
export const SOCKET_UNBOUND = define('SOCKET_UNBOUND', Error, 'The socket has been disconnected from the Http2Session');
export const STATUS_101 = define(
  'STATUS_101',
  Error,
  'HTTP status code 101 (Switching Protocols) is forbidden in HTTP/2',
);
export const STATUS_INVALID = define(
  'STATUS_INVALID',
  RangeError,
  (status: unknown) => `Invalid status code: ${status}`,
);
export const STREAM_ERROR = define(
  'STREAM_ERROR',
  Error,
  (code: number) => `Stream closed with error code ${Object.keys(codes)[code] ?? code}`,
);
export const TOO_MANY_CUSTOM_SETTINGS = define(
  'TOO_MANY_CUSTOM_SETTINGS',
  Error,
  'Number of custom settings exceeds MAX_ADDITIONAL_SETTINGS',
);
export const TOO_MANY_INVALID_FRAMES = define('TOO_MANY_INVALID_FRAMES', Error, 'Too many invalid HTTP/2 frames');
export const TOO_MANY_ORIGINS = define(
  'TOO_MANY_ORIGINS',
  Error,
  (limit: number) => `The server sent more ORIGIN frames than the allowed number of ${limit}`,
);
export const TRAILERS_ALREADY_SENT = define('TRAILERS_ALREADY_SENT', Error, 'Trailing headers have already been sent');
export const TRAILERS_NOT_READY = define(
  'TRAILERS_NOT_READY',
  Error,
  'Trailing headers cannot be sent until after the wantTrailers event is emitted',
);
export const UNSUPPORTED_PROTOCOL = define(
  'UNSUPPORTED_PROTOCOL',
  Error,
  (protocol: string) => `protocol "${protocol}" is unsupported.`,
);

const badSetting = (name: string, value: unknown): string => `Invalid value for setting "${name}": ${String(value)}`;

export const INVALID_SETTING_TYPE = define('INVALID_SETTING_VALUE', TypeError, badSetting);
export const INVALID_SETTING_RANGE = define('INVALID_SETTING_VALUE', RangeError, badSetting);

const libraryError = define('ERROR', Error, (errno: number) => errorText(errno));
const cancel = define('STREAM_CANCEL', Error, (reason: string) => `The pending stream has been canceled${reason}`);

export const LIBRARY_ERROR = (errno: number): Error => Object.assign(libraryError(errno), { errno });

export function STREAM_CANCEL(cause: Error | null | undefined): Error {
  if (!cause) return cancel('');
  return Object.assign(cancel(typeof cause.message === 'string' ? ` (caused by: ${cause.message})` : ''), { cause });
}
