import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import { validateBuffer, validateFunction, validateNumber, validateObject, validateString } from '../core/validate.ts';
import { hash } from '../crypto/hash.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { Server as NetServer, type ServerOptions } from '../net/server.ts';
import { process } from '../process/process.ts';
import type { Duplex } from '../stream/duplex.ts';
import { convertALPNProtocols, type Protocols } from './alpn.ts';
import { CONTEXT_OPTIONS, type SecureContext, type SecureContextOptions, toSecureContext } from './context.ts';
import { tls } from './defaults.ts';
import {
  connectionReset,
  ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS,
  ERR_TLS_HANDSHAKE_TIMEOUT,
  ERR_TLS_REQUIRED_SERVER_NAME,
} from './errors.ts';
import type { HandshakeOptions } from './handshake.ts';
import type { AlpnCallback, SniCallback } from './hello.ts';
import { TLSSocket } from './socket.ts';

export interface TlsServerOptions extends ServerOptions, HandshakeOptions {
  handshakeTimeout?: number;
}

type Listener = (socket: TLSSocket) => void;

const kOptions = Symbol('options');
const kRejection = Symbol.for('nodejs.rejection');
const KEPT_OPTIONS = ['sessionTimeout', 'ticketKeys'];

function chooseByName(this: TLSSocket, name: string, answer: Parameters<SniCallback>[1]): void {
  answer(null, (this.server as Server)._contexts.findLast(([pattern]) => pattern.test(name))?.[1]);
}

function admit(server: Server, socket: TLSSocket): void {
  if (socket._requestCert) {
    const doubt = socket.ssl?.verificationError();
    socket.authorized = !doubt;
    if (doubt) socket.authorizationError = Reflect.get(doubt, 'code');
    if (doubt && socket._rejectUnauthorized) socket.destroy();
  }
  if (socket.destroyed || !socket._releaseControl()) return;
  socket.secureConnecting = false;
  server.emit('secureConnection', socket);
}

function onConnection(this: Server, inner: Duplex): void {
  const { handshakeTimeout, SNICallback, pskCallback, pskIdentityHint, enableTrace } = this[kOptions];
  const socket = new TLSSocket(inner, {
    isServer: true,
    server: this,
    secureContext: this._sharedCreds,
    requestCert: this.requestCert,
    rejectUnauthorized: this.rejectUnauthorized,
    ALPNProtocols: this.ALPNProtocols,
    ALPNCallback: this.ALPNCallback,
    SNICallback: SNICallback || (this._contexts.length > 0 ? chooseByName : undefined),
    pauseOnCreate: this.pauseOnConnect,
    highWaterMark: this.highWaterMark,
    pskCallback,
    pskIdentityHint,
    enableTrace,
  });
  let isSettled = false;
  const fail = (error: Error): void => {
    if (isSettled || socket._controlReleased) return;
    isSettled = true;
    clearTimeout(deadline);
    this.emit('tlsClientError', error, socket);
    socket.destroy();
  };
  const deadline = setTimeout(() => fail(ERR_TLS_HANDSHAKE_TIMEOUT()), handshakeTimeout).unref();
  const onGone = (): void => void (socket._controlReleased || fail(connectionReset('socket hang up')));
  socket.on('_tlsError', fail).on('close', onGone);
  socket.on('secure', () => {
    clearTimeout(deadline);
    admit(this, socket);
  });
}

class Shape extends NetServer {
  declare requestCert: boolean;
  declare rejectUnauthorized: boolean;
  declare ALPNProtocols?: Protocols;
  declare ALPNCallback?: AlpnCallback;
  declare _sharedCreds: SecureContext;
  declare _contexts: [RegExp, SecureContext][];
  declare [kOptions]: TlsServerOptions;

  static override construct(self: Server, first?: TlsServerOptions | Listener, second?: Listener): void {
    const [options, listener] = typeof first === 'function' ? [{} as TlsServerOptions, first] : [first ?? {}, second];
    if (typeof options !== 'object') throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
    const { SNICallback, ALPNCallback, ALPNProtocols, pskCallback, pskIdentityHint, enableTrace } = options;
    const handshakeTimeout = options.handshakeTimeout || 120_000;
    if (ALPNCallback && ALPNProtocols) throw ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS();
    validateNumber(handshakeTimeout, 'options.handshakeTimeout');
    if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
    if (pskCallback) validateFunction(pskCallback, 'options.pskCallback');
    if (pskIdentityHint) validateString(pskIdentityHint, 'options.pskIdentityHint');
    self._contexts = [];
    self.requestCert = options.requestCert === true;
    self.rejectUnauthorized = options.rejectUnauthorized !== false;
    self.ALPNCallback = ALPNCallback;
    if (ALPNProtocols) convertALPNProtocols(ALPNProtocols, self);
    self[kOptions] = { handshakeTimeout, SNICallback, pskCallback, pskIdentityHint, enableTrace };
    self.setSecureContext(options);
    NetServer.call(self, options, onConnection);
    if (listener) self.on('secureConnection', listener);
  }

  setSecureContext(options: SecureContextOptions): void {
    validateObject(options, 'options');
    const chosen: Record<string, unknown> = {};
    for (const name of CONTEXT_OPTIONS) {
      chosen[name] = options[name] || (KEPT_OPTIONS.includes(name) ? Reflect.get(this, name) : undefined);
    }
    chosen.honorCipherOrder = options.honorCipherOrder === undefined || !!options.honorCipherOrder;
    // The same in each process of a cluster, so that they resume each other's sessions.
    chosen.sessionIdContext ??= hash('sha1', process.argv.join(' ')).slice(0, 32);
    this._sharedCreds = tls.createSecureContext(chosen);
    Object.assign(this, chosen);
  }

  getTicketKeys(): Buffer {
    return bufferOver(this._sharedCreds.context.ticketKeys());
  }

  setTicketKeys(keys: ArrayBufferView): void {
    validateBuffer(keys);
    this._sharedCreds.context.setTicketKeys(keys);
  }

  addContext(name: string, context: SecureContext | SecureContextOptions): void {
    if (!name) throw ERR_TLS_REQUIRED_SERVER_NAME();
    const pattern = name.split('*').map(RegExp.escape).join('[^.]*');
    this._contexts.push([new RegExp(`^${pattern}$`, 'i'), toSecureContext(context)]);
  }

  [kRejection](error: Error, event: string, socket: TLSSocket): void {
    if (event === 'secureConnection') socket.destroy(error);
    else Reflect.apply(Reflect.get(NetServer.prototype, kRejection), this, [error, event, socket]);
  }
}
Object.defineProperty(Shape, 'name', { value: 'Server' });

export type Server = Shape;
export const Server = legacyConstructor(Shape);
