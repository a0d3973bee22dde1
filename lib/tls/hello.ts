// What a server decides when a client says hello. The handshake waits until each step has called back.
import { TlsContext } from 'native:tls_context';
import type { TlsSession } from 'native:tls_session';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { decodeProtocols, encodeProtocols } from './alpn.ts';
import type { SecureContext } from './context.ts';
import { ERR_MULTIPLE_CALLBACK, ERR_TLS_ALPN_CALLBACK_INVALID_RESULT } from './errors.ts';
import type { Handshake } from './handshake.ts';
import type { TLSSocket } from './socket.ts';

export type Hello = Parameters<NonNullable<TlsSession['onHello']>>[0];
type Answer<T> = (error?: Error | null, value?: T) => void;
export type SniCallback = (this: TLSSocket, name: string, answer: Answer<SecureContext | TlsContext>) => void;
export type AlpnCallback = (this: TLSSocket, offer: { servername: string | false; protocols: string[] }) => unknown;

/** Anybody can send a hello, so what is thrown in answering one ends only that connection. */
function guarded(handshake: Handshake, action: () => void): void {
  try {
    action();
  } catch (error) {
    if (handshake.isOver) throw error;
    handshake.socket.destroy(error as Error);
  }
}

/** A callback for the program, which goes on with `next` if all is still well. */
export function step<T>(handshake: Handshake, next: (value?: T) => void): Answer<T> {
  let wasCalled = false;
  return (error, value) => {
    if (wasCalled || error) handshake.socket.destroy(wasCalled ? ERR_MULTIPLE_CALLBACK() : error);
    wasCalled = true;
    if (!handshake.isOver) next(value);
  };
}

function loadSession(handshake: Handshake, { sessionId, hasTicket }: Hello, next: () => void): void {
  const answer = step(handshake, (data?: Buffer) => {
    if (ArrayBuffer.isView(data)) handshake.offerSession(data);
    next();
  });
  const isAsked = sessionId.byteLength > 0 && !hasTicket;
  if (!(isAsked && handshake.options.server?.emit('resumeSession', bufferOver(sessionId), answer))) next();
}

function chooseContext(handshake: Handshake, { serverName }: Hello, next: (context: TlsContext) => void): void {
  const { socket, options } = handshake;
  if (serverName === '' || !options.SNICallback) {
    next(handshake.context);
    return;
  }
  const answer = step(handshake, (chosen?: SecureContext | TlsContext) => {
    const context = chosen ? ((chosen as SecureContext).context ?? chosen) : handshake.context;
    if (!(context instanceof TlsContext)) return void socket.destroy(new TypeError('Invalid SNI context'));
    if (context !== handshake.context) handshake.adoptContext(context, handshake.context);
    next(context);
  });
  guarded(handshake, () => options.SNICallback?.call(socket, serverName, answer));
}

function chooseProtocol(handshake: Handshake, hello: Hello): void {
  const { socket, options } = handshake;
  if (!options.ALPNCallback || hello.protocols.byteLength === 0) return;
  const protocols = decodeProtocols(hello.protocols);
  const choice = options.ALPNCallback.call(socket, { servername: hello.serverName || false, protocols }) as string;
  if (choice !== undefined && !protocols.includes(choice))
    throw ERR_TLS_ALPN_CALLBACK_INVALID_RESULT(choice, protocols);
  handshake.setProtocols(encodeProtocols(choice === undefined ? [] : [choice]) as Buffer);
}

function stapleStatus(handshake: Handshake, hello: Hello, context: TlsContext): void {
  const { server } = handshake.options;
  const answer = step(handshake, (response?: Buffer) => {
    if (ArrayBuffer.isView(response)) handshake.stapleStatus(response);
    handshake.proceed();
  });
  if (!hello.wantsStatus || !server?.listenerCount('OCSPRequest')) {
    answer();
    return;
  }
  const [certificate, issuer] = [context.certificate(), context.issuer()].map((der) => (der ? bufferOver(der) : null));
  server.emit('OCSPRequest', certificate, issuer, answer);
}

export function answerHello(handshake: Handshake, hello: Hello): void {
  if (hello.serverName !== '') handshake.socket.servername = hello.serverName;
  loadSession(handshake, hello, () =>
    chooseContext(handshake, hello, (context) => {
      guarded(handshake, () => chooseProtocol(handshake, hello));
      stapleStatus(handshake, hello, context);
    }),
  );
}
