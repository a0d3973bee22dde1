import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { validateInteger } from '../core/validate.ts';
import type { Agent } from '../http/agent.ts';
import type { ClientRequest } from '../http/client.ts';
import type { RequestArguments } from '../http/client-options.ts';
import { isToken, isValidHeaderValue, validateHeaderName, validateHeaderValue } from '../http/field-rules.ts';
import { IncomingMessage } from '../http/incoming.ts';
import { METHODS } from '../http/methods.ts';
import { OutgoingMessage } from '../http/outgoing.ts';
import { ServerResponse } from '../http/response.ts';
import { connectionListener, Server } from '../http/server.ts';
import { STATUS_CODES } from '../http/status-codes.ts';
import { defaultMaxHeaderSize } from '../http/strictness.ts';

function request(...args: RequestArguments): ClientRequest {
  return new (load('http/client').ClientRequest)(...args);
}

const http = {
  _connectionListener: connectionListener,
  METHODS: METHODS.toSorted(),
  STATUS_CODES,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  createServer: (...args: ConstructorParameters<typeof Server>) => new Server(...args),
  isValidHeaderName: isToken,
  isValidHeaderValue,
  validateHeaderName,
  validateHeaderValue,
  request,
  get: (...args: RequestArguments): ClientRequest => request(...args).end(),
  /** Eddy keeps no idle parsers, so any limit is met. */
  setMaxIdleHTTPParsers: (max: number): void => validateInteger(max, 'max', 1),
  get maxHeaderSize(): number {
    return defaultMaxHeaderSize;
  },
  get globalAgent(): Agent {
    return load('http/agent').globalAgents.http;
  },
  set globalAgent(agent: Agent) {
    load('http/agent').globalAgents.http = agent;
  },
};

const fromGlobal = (name: string) => (): unknown => Reflect.get(globalThis, name);

export default defineLazy(http, {
  Agent: () => load('http/agent').Agent,
  ClientRequest: () => load('http/client').ClientRequest,
  setGlobalProxyFromEnv: () => load('http/global-proxy').setGlobalProxyFromEnv,
  websocketMask: () => load('websocket/mask').websocketMask,
  websocketUnmask: () => load('websocket/mask').websocketUnmask,
  WebSocket: fromGlobal('WebSocket'),
  CloseEvent: fromGlobal('CloseEvent'),
  MessageEvent: fromGlobal('MessageEvent'),
});
