// A socket's side of its handshake: it sets up the native session, and answers the session's events.
import { load } from 'eddy:library';
import { hasOption, optionValue } from 'native:engine';
import { TlsContext } from 'native:tls_context';
import { kHello, kKeylog, kSessions, TlsSession } from 'native:tls_session';
import type { TlsStream } from 'native:tls_stream';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateBuffer, validateFunction, validateObject, validateString } from '../core/validate.ts';
import { toBytes } from '../crypto/data.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { callError } from '../io/errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { isIP } from '../net/address.ts';
import { emitWarning } from '../process/warnings.ts';
import { encodeProtocols, type Protocols } from './alpn.ts';
import { contextForClient, type SecureContext, type SecureContextOptions } from './context.ts';
import { tls } from './defaults.ts';
import {
  ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS,
  ERR_TLS_INVALID_CONTEXT,
  ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED,
  ERR_TLS_RENEGOTIATION_DISABLED,
  ERR_TLS_SESSION_ATTACK,
} from './errors.ts';
import { type AlpnCallback, answerHello, type Hello, type SniCallback, step } from './hello.ts';
import type { TLSSocket } from './socket.ts';

export interface HandshakeOptions extends SecureContextOptions {
  isServer?: boolean;
  server?: EventEmitter;
  secureContext?: SecureContext;
  credentials?: SecureContext;
  requestCert?: boolean;
  rejectUnauthorized?: boolean;
  requestOCSP?: boolean;
  servername?: string;
  session?: ArrayBufferView | string;
  ALPNProtocols?: Protocols;
  ALPNCallback?: AlpnCallback;
  SNICallback?: SniCallback;
  /** A server's takes the socket and the client's identity. A client's takes the server's hint. */
  pskCallback?(...args: unknown[]): unknown;
  pskIdentityHint?: string;
  enableTrace?: boolean;
}

const EPROTO = -71;
const keylogFile = optionValue('--tls-keylog');
const tracesAll = hasOption('--trace-tls');
const warned = new Set<string>();

export function warnOnce(message: string): void {
  if (!warned.has(message)) emitWarning(message);
  warned.add(message);
}

function nativeContext(options: HandshakeOptions): TlsContext {
  const given = options.secureContext || options.credentials;
  const { context } =
    given || (options.isServer ? tls.createSecureContext(options) : { context: contextForClient(options) });
  if (!(context instanceof TlsContext)) throw ERR_TLS_INVALID_CONTEXT();
  return context;
}

export class Handshake extends TlsSession {
  readonly socket: TLSSocket;
  readonly options: HandshakeOptions;
  readonly isServer: boolean;
  /** The one that the socket began with. */
  readonly context: TlsContext;
  /** Null until there is a transport. */
  stream: TlsStream | null = null;
  mayRenegotiate = true;

  /** How often a client has renegotiated of late. */
  #handshakes = 0;
  #lastHandshake = 0;
  #savesUnderWay = 0;
  #isSecurePending = false;
  #earlySession: Buffer | null = null;

  constructor(socket: TLSSocket, options: HandshakeOptions) {
    const context = nativeContext(options);
    super(context, !!options.isServer);
    this.socket = socket;
    this.options = options;
    this.isServer = !!options.isServer;
    this.context = context;
    const protocols = encodeProtocols(options.ALPNProtocols);
    if (protocols?.length) this.setProtocols(protocols);
    if (this.isServer) this.#setUpServer();
    else this.#setUpClient();
    if (options.pskCallback) this.#setUpSharedKeys();
    this.#setUpDebugging();
  }

  get isOver(): boolean {
    return this.socket.ssl !== this;
  }

  #setUpClient(): void {
    const { requestOCSP, servername, session } = this.options;
    if (requestOCSP) this.askForStatus();
    if (session) this.offerSession(toBytes(session, 'session', 'latin1'));
    if (!servername) return;
    validateString(servername, 'name');
    if (!isIP(servername)) this.setServerName(servername);
  }

  #setUpServer(): void {
    const { server, requestCert, rejectUnauthorized, SNICallback, ALPNCallback, ALPNProtocols } = this.options;
    if (requestCert) this.verifyPeer(this.context, !!rejectUnauthorized);
    if (SNICallback) validateFunction(SNICallback, 'options.SNICallback');
    if (ALPNCallback && ALPNProtocols) throw ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS();
    if (ALPNCallback) validateFunction(ALPNCallback, 'options.ALPNCallback');
    const hears = (event: string): boolean => !!server?.listenerCount(event);
    if (SNICallback || ALPNCallback || hears('resumeSession') || hears('OCSPRequest')) this.listenFor(kHello);
    if (hears('newSession')) this.listenFor(kSessions);
    if (hears('keylog')) this.listenFor(kKeylog);
  }

  #setUpSharedKeys(): void {
    const { pskCallback, pskIdentityHint: hint } = this.options;
    validateFunction(pskCallback, 'pskCallback');
    if (hint) validateString(hint, 'options.pskIdentityHint');
    if (!this.useSharedKeys(hint || undefined))
      nextTick(() => this.socket.destroy(ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED()));
  }

  #setUpDebugging(): void {
    const { enableTrace } = this.options;
    if (enableTrace !== undefined && enableTrace !== null) validateBoolean(enableTrace, 'options.enableTrace');
    else if (tracesAll) warnOnce('Enabling --trace-tls can expose sensitive data in the resulting log.');
    if (enableTrace ?? tracesAll) this.trace();
    if (keylogFile === undefined) return;
    warnOnce(`Using --tls-keylog makes TLS connections insecure by writing secret key material to file ${keylogFile}`);
    this.listenFor(kKeylog);
  }

  /** Lets a suspended handshake go on. */
  proceed(): void {
    this.resume();
    this.stream?.proceed();
  }

  /** Node's name, which packages that upgrade a socket themselves call. */
  verifyError(): Error | null {
    return this.verificationError() ?? null;
  }

  override onHello(hello: Hello): void {
    if (!this.isOver) answerHello(this, hello);
  }

  override onSecure(): void {
    const { socket } = this;
    this.#isSecurePending = this.#savesUnderWay > 0;
    if (this.isOver || this.#isSecurePending) return;
    socket.alpnProtocol = this.protocol() ?? false;
    socket.servername ??= this.serverName() ?? false;
    socket._secureEstablished = true;
    socket.emit('secure');
    if (this.#earlySession && !this.isOver) socket.emit('session', this.#earlySession);
    this.#earlySession = null;
  }

  override onRenegotiation(): void {
    if (this.isOver || !this.isServer) return;
    const now = Date.now();
    this.#handshakes = now - this.#lastHandshake >= tls.CLIENT_RENEG_WINDOW * 1000 ? 1 : this.#handshakes + 1;
    this.#lastHandshake = now;
    if (this.#handshakes > tls.CLIENT_RENEG_LIMIT) this.socket._emitTLSError(ERR_TLS_SESSION_ATTACK());
    else if (!this.mayRenegotiate) this.socket._emitTLSError(ERR_TLS_RENEGOTIATION_DISABLED());
  }

  override onSession(id: ArrayBuffer, data: ArrayBuffer): void {
    if (this.isOver) return;
    if (this.isServer) this.#save(bufferOver(id), bufferOver(data));
    // A session with a server that is not yet verified must not be kept.
    else if (!this.socket._secureEstablished) this.#earlySession = bufferOver(data);
    else this.socket.emit('session', bufferOver(data));
  }

  /** The client hears of a session only once it is stored, since it may try to resume at once. */
  #save(id: Buffer, data: Buffer): void {
    this.suspend();
    this.#savesUnderWay++;
    const done = step(this, () => {
      if (--this.#savesUnderWay === 0 && this.#isSecurePending) this.onSecure();
      this.proceed();
    });
    if (!this.options.server?.emit('newSession', id, data, () => done())) done();
  }

  override onKeylog(text: string): void {
    const line = Buffer.from(`${text}\n`);
    if (keylogFile !== undefined) load('node/fs').default.appendFileSync(keylogFile, line, { mode: 0o600 });
    if (this.options.server) this.options.server.emit('keylog', line, this.socket);
    else this.socket.emit('keylog', line);
  }

  override onStatus(response?: ArrayBuffer): void {
    if (!this.isOver) this.socket.emit('OCSPResponse', response ? bufferOver(response) : null);
  }

  override onKeyWanted(hint: string | undefined, keyRoom: number, nameRoom: number) {
    try {
      const answer = this.options.pskCallback?.(...(this.isServer ? [this.socket, hint] : [hint ?? null]));
      return answer === undefined || answer === null
        ? undefined
        : readSharedKey(answer, this.isServer, keyRoom, nameRoom);
    } catch (error) {
      this.socket.destroy(error as Error);
      return undefined;
    }
  }

  override onFailure(error: Error): void {
    const { socket } = this;
    if (this.isOver) return;
    // Node blames the write that was waiting for the handshake, and programs know that code.
    const isWriting = !this.isServer && !socket._secureEstablished && !!this.stream?.queuedBytes();
    socket._hadError = true;
    socket.destroy(
      isWriting ? Object.assign(callError(EPROTO, 'write'), { message: `write EPROTO ${error.message}` }) : error,
    );
  }
}

function readSharedKey(answer: unknown, isServer: boolean, keyRoom: number, nameRoom: number) {
  const isBare = isServer && ArrayBuffer.isView(answer);
  if (isServer && typeof answer !== 'object') {
    throw ERR_INVALID_ARG_TYPE('ret', ['Object', 'Buffer', 'TypedArray', 'DataView'], answer);
  }
  validateObject(answer, 'ret');
  const { psk, identity } = (isBare ? { psk: answer } : answer) as { psk?: unknown; identity?: string };
  validateBuffer(psk, 'psk');
  if (psk.byteLength > keyRoom) throw ERR_INVALID_ARG_VALUE('psk', psk, `Pre-shared key exceeds ${keyRoom} bytes`);
  if (isServer) return { psk, identity: undefined };
  validateString(identity, 'identity');
  if (Buffer.byteLength(identity) >= nameRoom) {
    throw ERR_INVALID_ARG_VALUE('identity', identity, `PSK identity exceeds ${nameRoom - 1} bytes`);
  }
  return { psk, identity };
}
