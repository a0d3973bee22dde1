import { defineError } from '../core/errors.ts';

export const ERR_SOCKET_CLOSED = defineError('ERR_SOCKET_CLOSED', Error, 'Socket is closed');
export const ERR_SERVER_NOT_RUNNING = defineError('ERR_SERVER_NOT_RUNNING', Error, 'Server is not running.');
export const ERR_INVALID_HANDLE_TYPE = defineError(
  'ERR_INVALID_HANDLE_TYPE',
  TypeError,
  'This handle type cannot be sent',
);
export const ERR_IP_BLOCKED = defineError(
  'ERR_IP_BLOCKED',
  Error,
  (ip: string) => `IP(${ip}) is blocked by net.BlockList`,
);

export const ERR_SOCKET_CLOSED_BEFORE_CONNECTION = defineError(
  'ERR_SOCKET_CLOSED_BEFORE_CONNECTION',
  Error,
  'Socket closed before the connection was established',
);

export const ERR_SERVER_ALREADY_LISTEN = defineError(
  'ERR_SERVER_ALREADY_LISTEN',
  Error,
  'Listen method has been called more than once without closing.',
);

export const ERR_INVALID_FD_TYPE = defineError(
  'ERR_INVALID_FD_TYPE',
  TypeError,
  (kind: string) => `Unsupported fd type: ${kind}`,
);

export const ERR_INVALID_IP_ADDRESS = defineError(
  'ERR_INVALID_IP_ADDRESS',
  TypeError,
  (ip: unknown) => `Invalid IP address: ${ip}`,
);

export const ERR_INVALID_ADDRESS_FAMILY = defineError(
  'ERR_INVALID_ADDRESS_FAMILY',
  RangeError,
  (family: unknown, host: string, port: unknown) => `Invalid address family: ${family} ${host}:${port}`,
);

export const ERR_SOCKET_HANDLE_ADOPTED = defineError(
  'ERR_SOCKET_HANDLE_ADOPTED',
  Error,
  'The bound socket has already been adopted by a server or socket',
);
