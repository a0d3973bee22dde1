// A client's connection: it is the program's only once the server has proved who it is.
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateFunction, validateNumber } from '../core/validate.ts';
import type { PeerCertificate } from '../crypto/certificate-fields.ts';
import { isIP, normalizeArguments } from '../net/address.ts';
import type { ConnectOptions } from '../net/connect.ts';
import type { Socket } from '../net/socket.ts';
import { process } from '../process/process.ts';
import type { Duplex } from '../stream/duplex.ts';

import { tls } from './defaults.ts';
import { connectionReset, ERR_TLS_DH_PARAM_SIZE } from './errors.ts';
import { type Handshake, warnOnce } from './handshake.ts';
import { checkServerIdentity } from './identity.ts';
import { TLSSocket, type TLSSocketOptions } from './socket.ts';

export interface TlsConnectOptions extends TLSSocketOptions, ConnectOptions {
  socket?: Duplex;

  minDHSize?: number;
  checkServerIdentity?(host: string, certificate: PeerCertificate): Error | undefined;
}

function verifiesByDefault(): boolean {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  warnOnce(
    "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests " +
      'insecure by disabling certificate verification.',
  );
  return false;
}

function findImpostor(socket: TLSSocket, handshake: Handshake, options: TlsConnectOptions): Error | undefined {
  const host = options.servername || options.host || (options.socket as Socket | undefined)?._host || 'localhost';
  const check = options.checkServerIdentity;
  if (check !== checkServerIdentity) {
    // A resumed session has no chain left to show.
    return handshake.isResumed() ? undefined : check?.(host, socket.getPeerCertificate(true) as PeerCertificate);
  }
  // Describing the whole chain is slow, so that waits until there is an error to put it in.
  const [leaf] = handshake.peerChain(false);
  if (leaf === undefined && handshake.isResumed()) return undefined;
  const subjectaltname = leaf?.alternativeNames()?.join(', ');
  if (subjectaltname !== undefined && !checkServerIdentity(host, { subjectaltname })) return undefined;
  return checkServerIdentity(host, socket.getPeerCertificate(true) ?? {});
}

/** Returns the error for which the connection must end, if any. */
function judge(socket: TLSSocket, handshake: Handshake, options: TlsConnectOptions): Error | undefined {
  const { type, size = 0 } = socket.getEphemeralKeyInfo() ?? {};
  if (type === 'DH' && size < (options.minDHSize as number)) return ERR_TLS_DH_PARAM_SIZE(size);
  const doubt = handshake.verificationError() ?? findImpostor(socket, handshake, options);
  socket.authorized = !doubt;
  if (doubt) socket.authorizationError = Reflect.get(doubt, 'code') || doubt.message;
  return options.rejectUnauthorized === false ? undefined : doubt || undefined;
}

function awaitProof(socket: TLSSocket, options: TlsConnectOptions): void {
  const onEarlyEnd = (): void => {
    if (socket._hadError) return;
    socket._hadError = true;
    const { path, host, port, localAddress } = options;
    const error = connectionReset('Client network socket disconnected before secure TLS connection was established');
    socket.destroy(Object.assign(error, { path, host, port, localAddress }));
  };
  socket.prependListener('end', onEarlyEnd).on('secure', () => {
    let refusal: Error | undefined;
    try {
      refusal = socket.ssl ? judge(socket, socket.ssl, options) : undefined;
    } catch (error) {
      // The process may survive this, and then what was written must not reach the server.
      socket.destroy();
      throw error;
    }
    if (refusal) socket.destroy(refusal);
    if (socket.destroyed) return;
    socket.secureConnecting = false;
    socket.off('end', onEarlyEnd).emit('secureConnect');
  });
}

export function connect(...args: unknown[]): TLSSocket {
  const [address, callback] = normalizeArguments<TlsConnectOptions>(args);
  const options: TlsConnectOptions = {
    rejectUnauthorized: verifiesByDefault(),
    checkServerIdentity: tls.checkServerIdentity,
    minDHSize: 1024,
    ...address,
    ...args.slice(1, 3).find((argument) => typeof argument === 'object' && argument !== null),
  };
  const { servername, socket: inner, timeout } = options;
  validateFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  validateNumber(options.minDHSize, 'options.minDHSize', 1);
  if (servername && isIP(servername)) {
    const reason = 'Setting the TLS ServerName to an IP address is not permitted.';
    throw ERR_INVALID_ARG_VALUE('options.servername', servername, reason);
  }
  const socket = new TLSSocket(inner, {
    ...options,
    isServer: false,
    server: undefined,

    rejectUnauthorized: options.rejectUnauthorized !== false,
  });
  socket._releaseControl();
  socket._start();
  if (callback) socket.once('secureConnect', callback);

  awaitProof(socket, options);
  if (inner || socket.destroyed) return socket;
  if (timeout) socket.setTimeout(timeout);
  return socket.connect(options);
}
