// A net.Socket whose handle is a TLS stream over the handle that it, or the stream that it wraps, had.
import { load } from 'eddy:library';
import { isOpen } from 'native:stream_writes';
import { kKeylog, kSessions } from 'native:tls_session';
import { TlsStream } from 'native:tls_stream';
import { Buffer, bufferOver } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { legacyConstructor } from '../core/legacy.ts';
import {
  validateBuffer,
  validateFunction,
  validateInt32,
  validateObject,
  validateString,
  validateUint32,
} from '../core/validate.ts';
import type { PeerCertificate } from '../crypto/certificate-fields.ts';
import { NO_BYTES, toBytes } from '../crypto/data.ts';
import type { X509Certificate } from '../crypto/x509.ts';
import { callError } from '../io/errors.ts';
import { nextTick } from '../loop/ticks.ts';
import type { SocketHandle } from '../net/handles.ts';
import type { Server } from '../net/server.ts';
import { finishConnecting, kConnected, Socket, type SocketOptions, setHandle } from '../net/socket.ts';
import type { Duplex } from '../stream/duplex.ts';
import { type SecureContext, type SecureContextOptions, toSecureContext } from './context.ts';
import { ERR_TLS_INVALID_STATE, ERR_TLS_SNI_FROM_SERVER } from './errors.ts';
import { Handshake, type HandshakeOptions } from './handshake.ts';

export type TLSSocketOptions = HandshakeOptions & SocketOptions;
type Done = (error?: Error | null) => void;
type Verification = Pick<HandshakeOptions, 'requestCert' | 'rejectUnauthorized'>;

export interface EphemeralKey {
  type?: string;
  name?: string;
  size?: number;
}

const kWrapped = Symbol('wrapped');
const kStarts = Symbol('starts');
const inBuffer = (bytes: ArrayBuffer | undefined): Buffer | undefined => bytes && bufferOver(bytes);

function onNewListener(this: TLSSocket, event: string | symbol): void {
  if (event === 'keylog') this.ssl?.listenFor(kKeylog);
  else if (event === 'session' && !this.ssl?.isServer) this.ssl?.listenFor(kSessions);
}

function startTls(socket: TLSSocket, transport: SocketHandle, received: Uint8Array = NO_BYTES): void {
  if (socket.destroyed) return;
  // A socket that connects again starts afresh.
  if (socket.ssl === null || socket.ssl.stream !== null) {
    Object.assign(socket, { authorized: false, secureConnecting: true, _secureEstablished: false });
    socket.ssl = new Handshake(socket, socket._tlsOptions);
  }
  const handshake = socket.ssl;
  const stream = Object.assign(new TlsStream(handshake), { transport });
  handshake.stream = stream;
  setHandle(socket, stream);
  const status = stream.start(transport, received);
  if (status < 0) socket.destroy(callError(status, 'read'));
  else if (socket[kStarts]) stream.proceed();
}

/** Takes the connection from a socket that is up and has nothing left to send. */
function takeOver(socket: TLSSocket, parent: Socket): void {
  const received: Uint8Array[] = [];
  while (parent.readableLength > 0 && parent.readableEncoding === null) received.push(parent.read() as Uint8Array);
  const handle = parent._handle;
  if (handle === null || !isOpen(handle)) socket.destroy();
  else startTls(socket, handle, received.length > 0 ? Buffer.concat(received) : undefined);
}

function wrap(socket: TLSSocket, inner: Duplex, isPaused: boolean): void {
  socket[kWrapped] = inner;
  inner.on('error', (error: Error) => socket._emitTLSError(error));
  inner.on('close', () => socket.destroy());
  if (isPaused) socket.pause();
  if (inner.destroyed) {
    nextTick(() => socket.destroy());
  } else if (!(inner instanceof Socket)) {
    startTls(socket, load('io/duplex-handle').duplexHandle(inner));
    Object.assign(socket._handle ?? {}, { _parentWrap: { constructor: load('net/stream-socket').JSStreamSocket } });
  } else if (inner.pending || inner.writableLength > 0) {
    const finish = (): void => void (socket.destroyed || finishConnecting(socket));
    socket._parent = inner;
    socket.connecting = true;
    inner.pause();
    if (inner.pending && inner.writableLength === 0) inner.once('connect', finish);
    else inner.write(NO_BYTES, finish);
  } else {
    socket._parent = inner;
    takeOver(socket, inner);
  }
  socket.read(0);
}

class Shape extends Socket {
  /** Null once the socket is destroyed. */
  declare ssl: Handshake | null;
  declare encrypted: true;
  declare authorized: boolean;
  declare authorizationError: string | null;
  declare alpnProtocol: string | false | null;
  declare servername: string | false | null;
  declare secureConnecting: boolean;
  declare _tlsOptions: TLSSocketOptions;
  declare _secureEstablished: boolean;
  /** The socket is the program's, and so are its errors. */
  declare _controlReleased: boolean;
  declare _requestCert: boolean;
  declare _rejectUnauthorized: boolean;
  declare [kWrapped]: Duplex | null;
  declare [kStarts]: boolean;

  static override construct(self: TLSSocket, inner?: Duplex | null, given?: TLSSocketOptions): void {
    const options = { ...given };
    if (inner && typeof inner.on !== 'function') throw ERR_INVALID_ARG_TYPE('socket', ['net.Socket', 'Duplex'], inner);
    const { highWaterMark, signal, noDelay, keepAlive, keepAliveInitialDelay, blockList, onread } = options;
    const allowHalfOpen = inner ? inner.allowHalfOpen : options.allowHalfOpen;
    const connection = inner ? undefined : { noDelay, keepAlive, keepAliveInitialDelay, blockList };
    Socket.call(self, { allowHalfOpen, highWaterMark, signal, onread, ...connection });
    self.ssl = null;
    self.encrypted = true;
    self.authorized = false;
    self.authorizationError = null;
    self.alpnProtocol = null;
    self.servername = null;
    self.secureConnecting = true;
    self._tlsOptions = options;
    self._secureEstablished = false;
    self._controlReleased = false;
    self._requestCert = !!options.requestCert || !options.isServer;
    self._rejectUnauthorized = !!options.rejectUnauthorized;
    self[kWrapped] = null;
    self[kStarts] = !inner;
    self.server = (options.server as Server | undefined) ?? null;
    self.on('error', self._tlsError);
    const handshake = new Handshake(self, options);
    if (!self.destroyed) self.ssl = handshake;

    if (!options.server) self.on('newListener', onNewListener);
    if (inner) wrap(self, inner, !!options.pauseOnCreate);
  }

  override [kConnected](): void {
    if (this._parent) takeOver(this, this._parent);
    else if (this._handle) startTls(this, this._handle);
  }

  override _destroy(error: Error | null, done: Done): void {
    const isUnstarted = !this.ssl?.stream;
    this.ssl = null;
    super._destroy(error, done);
    // Closing the TLS stream closes a wrapped socket's handle, so this only tells that socket sooner.
    if (isUnstarted || this._parent) this[kWrapped]?.destroy();
  }

  /** A client that wraps a stream says hello when this is called, or when it first writes. */
  _start(): void {
    this[kStarts] = true;
    this.ssl?.stream?.proceed();
  }

  _tlsError(error: Error): Error | null {
    this.emit('_tlsError', error);
    return this._controlReleased ? error : null;
  }

  _emitTLSError(error: Error): void {
    if (this._tlsError(error)) this.emit('error', error);
  }

  _releaseControl(): boolean {
    if (this._controlReleased) return false;
    this._controlReleased = true;
    this.off('error', this._tlsError);
    return true;
  }

  disableRenegotiation(): void {
    if (this.ssl) this.ssl.mayRenegotiate = false;
  }

  renegotiate(options: Verification, callback?: Done): boolean | undefined {
    validateObject(options, 'options');
    if (callback !== undefined) validateFunction(callback, 'callback');
    const { ssl } = this;
    if (ssl === null) return undefined;
    this._requestCert = !!(options.requestCert ?? this._requestCert);
    this._rejectUnauthorized = !!(options.rejectUnauthorized ?? this._rejectUnauthorized);
    if (ssl.isServer && this._requestCert) ssl.verifyPeer(ssl.context, this._rejectUnauthorized);
    try {
      ssl.renegotiate();
    } catch (error) {
      if (callback) nextTick(callback, error as Error);
      return false;
    }
    ssl.stream?.proceed();
    if (callback) this.once('secure', () => callback(null));
    return true;
  }

  exportKeyingMaterial(length: number, label: string, context?: ArrayBufferView): Buffer {
    validateUint32(length, 'length', 1);
    validateString(label, 'label');
    if (context !== undefined) validateBuffer(context, 'context');
    if (!this._secureEstablished || this.ssl === null) throw ERR_TLS_INVALID_STATE();
    return bufferOver(this.ssl.exportKey(length, label, context));
  }

  setMaxSendFragment(size: number): boolean {
    validateInt32(size, 'size');
    return size > 0 && !!this.ssl?.limitFragments(size);
  }

  setServername(name: string): void {
    validateString(name, 'name');
    if (this._tlsOptions.isServer) throw ERR_TLS_SNI_FROM_SERVER();
    this.ssl?.setServerName(name);
  }

  setSession(session: ArrayBufferView | string): void {
    this.ssl?.offerSession(toBytes(session, 'session', 'latin1'));
  }

  setKeyCert(source: SecureContext | SecureContextOptions): void {
    if (this.ssl?.isServer) this.ssl.adoptContext(toSecureContext(source).context, this.ssl.context);
  }

  enableTrace(): void {
    this.ssl?.trace();
  }

  getPeerCertificate(detailed?: boolean): Partial<PeerCertificate> | null {
    if (this.ssl === null) return null;
    const certificates = this.ssl.peerChain(!!detailed);
    const { fieldsOf } = load('crypto/certificate-fields');
    if (!detailed || certificates.length === 0) return certificates.length === 0 ? {} : fieldsOf(certificates[0]);
    const chain = certificates.map(fieldsOf);
    for (const [index, certificate] of certificates.entries()) {
      const issuer = chain[index + 1] ?? (certificate.wasIssuedBy(certificate) ? chain[index] : undefined);
      if (issuer) chain[index].issuerCertificate = issuer;
    }
    return chain[0];
  }

  getCertificate(): Partial<PeerCertificate> | null {
    if (this.ssl === null) return null;
    const own = this.ssl.ownCertificate();
    return own ? load('crypto/certificate-fields').fieldsOf(own) : {};
  }

  getPeerX509Certificate(): X509Certificate | undefined {
    const chain = this.ssl?.peerChain(false) ?? [];
    return chain.length > 0 ? new (load('crypto/x509').X509Certificate)(chain) : undefined;
  }

  getX509Certificate(): X509Certificate | undefined {
    const own = this.ssl?.ownCertificate();
    return own && new (load('crypto/x509').X509Certificate)([own]);
  }

  getCipher(): { name: string; standardName: string; version: string } | null | undefined {
    const cipher = this.ssl === null ? null : this.ssl.cipher();
    return cipher && { name: cipher[0], standardName: cipher[1], version: cipher[2] };
  }

  getEphemeralKeyInfo(): EphemeralKey | null {
    if (this.ssl === null || this.ssl.isServer) return null;
    const key = this.ssl.peerEphemeralKey();
    const algorithm = key?.algorithm() ?? '';
    if (algorithm === 'DH') return { type: 'DH', size: key?.bits() };
    if (/^(EC|X25519|X448)$/.test(algorithm)) {
      return { type: 'ECDH', name: algorithm === 'EC' ? key?.text('group') : algorithm, size: key?.bits() };
    }
    return key ? { type: 'TLSGroup', name: this.ssl.groupName() } : {};
  }

  getSharedSigalgs(): string[] | null {
    return this.ssl?.sharedSignatureAlgorithms() ?? null;
  }

  getProtocol(): string | null {
    return this.ssl?.version() ?? null;
  }

  isSessionReused(): boolean | null {
    return this.ssl?.isResumed() ?? null;
  }

  getSession(): Buffer | null | undefined {
    return this.ssl && inBuffer(this.ssl.sessionData());
  }

  getTLSTicket(): Buffer | null | undefined {
    return this.ssl && inBuffer(this.ssl.ticket());
  }

  getFinished(): Buffer | null | undefined {
    return this.ssl && inBuffer(this.ssl.finishedMessage(false));
  }

  getPeerFinished(): Buffer | null | undefined {
    return this.ssl && inBuffer(this.ssl.finishedMessage(true));
  }
}
Object.defineProperty(Shape, 'name', { value: 'TLSSocket' });

export type TLSSocket = Shape;
export const TLSSocket = legacyConstructor(Shape);
