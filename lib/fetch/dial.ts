// Opens the socket for a connection: TCP, then perhaps a proxy's tunnel, then perhaps TLS.
import { load } from 'eddy:library';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { isIP } from '../net/address.ts';
import { createConnection } from '../net/connect.ts';
import type { Socket } from '../net/socket.ts';
import type { URL } from '../url/url.ts';
import { channels } from './channels.ts';
import { connectTimeout } from './errors.ts';

const CONNECT_TIMEOUT = 10_000;
const KEEP_ALIVE_DELAY = 60_000;

/** Stops dialing. `done` is then never called. */
export type Hangup = () => void;
export type Dialed = (error: unknown, socket?: Socket) => void;

/** The latest TLS session of each recent host, so that a new connection can resume it. */
const sessions = new Map<string, Uint8Array>();
const KEPT_SESSIONS = 100;

function openSecure(url: URL, host: string, port: number, tunnel: Socket | undefined): Socket {
  const key = url.host;
  const options = {
    host,
    port,
    socket: tunnel,
    servername: isIP(host) ? undefined : host,
    ALPNProtocols: ['http/1.1'],
    session: sessions.get(key),
  };
  const socket: Socket = load('tls/connect').connect(options);
  let isTrusted = false;
  let latest: Uint8Array | undefined;
  function remember(session = latest): void {
    latest = session;
    if (!isTrusted || session === undefined) return;
    sessions.delete(key);
    sessions.set(key, session);
    if (sessions.size > KEPT_SESSIONS) sessions.delete(sessions.keys().next().value as string);
  }
  socket.on('session', remember).once('secureConnect', () => {
    isTrusted = Reflect.get(socket, 'authorized') === true;
    remember();
  });
  return socket;
}

/** Over `tunnel`, if it is given, and else directly. */
export function dial(url: URL, tunnel: Socket | undefined, done: Dialed): Hangup {
  const isSecure = url.protocol === 'https:';
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = Number(url.port || (isSecure ? 443 : 80));
  const connectParams = {
    host: url.host,
    hostname: url.hostname,
    protocol: url.protocol,
    port: url.port,
    version: 'h1',
    servername: null,
  };
  channels.beforeConnect.publish({ connectParams, connector: dial });
  const socket = isSecure ? openSecure(url, host, port, tunnel) : createConnection([{ host, port }]);
  const timer = setTimeout(
    () =>
      socket.destroy(
        connectTimeout(`Connect Timeout Error (attempted address: ${host}:${port}, timeout: ${CONNECT_TIMEOUT}ms)`),
      ),
    CONNECT_TIMEOUT,
  );

  function onError(error: Error): void {
    clearTimeout(timer);
    channels.connectError.publish({ connectParams, connector: dial, error });
    done(error);
  }
  socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_DELAY).once('error', onError);
  socket.once(isSecure ? 'secureConnect' : 'connect', () => {
    clearTimeout(timer);
    socket.off('error', onError);
    channels.connected.publish({ connectParams, connector: dial, socket });
    done(undefined, socket);
  });
  return () => {
    clearTimeout(timer);
    socket
      .off('error', onError)
      .on('error', () => {})
      .destroy();
  };
}
