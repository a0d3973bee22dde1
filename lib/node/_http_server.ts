import { ServerResponse } from '../http/response.ts';
import { connectionListener, kConnectionsCheckingInterval, Server } from '../http/server.ts';
import { STATUS_CODES } from '../http/status-codes.ts';

export default {
  STATUS_CODES,
  Server,
  ServerResponse,
  _connectionListener: connectionListener,
  kConnectionsCheckingInterval,
};
