// Reaches an origin through a proxy, by CONNECT.
import type { Socket } from '../net/socket.ts';
import type { URL } from '../url/url.ts';
import { Connection } from './connection.ts';
import { basicCredentials } from './credentials.ts';
import { type Dialed, dial, type Hangup } from './dial.ts';
import { requestAborted } from './errors.ts';
import { Exchange } from './exchange.ts';
import type { Receiver } from './wire.ts';

function fieldsFor(proxy: URL): string[] {
  const credentials = basicCredentials(proxy);
  return ['proxy-connection', 'keep-alive', ...(credentials === undefined ? [] : ['proxy-authorization', credentials])];
}

export function dialThrough(proxy: URL, url: URL, done: Dialed): Hangup {
  let hangUp = dial(proxy, undefined, (error, socket) => (socket === undefined ? done(error) : askForTunnel(socket)));

  function askForTunnel(socket: Socket): void {
    const receiver: Receiver = {
      onHead(status) {
        if (status === 200) return;
        const error = requestAborted(`Proxy response (${status}) !== 200 when HTTP Tunneling`);
        exchange.abort(error);
        done(error);
      },
      onUpgrade() {
        if (url.protocol === 'https:') hangUp = dial(url, socket, done);
        else done(undefined, socket);
      },
      onData() {},
      onEnd() {},
      onError: done,
    };
    const request = {
      method: 'CONNECT',
      url,
      headers: fieldsFor(proxy),
      body: undefined,
      length: undefined,
      closesConnection: true,
    };
    const exchange = new Exchange(
      request,
      `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`,
      receiver,
    );
    hangUp = () => exchange.abort(requestAborted());
    new Connection(socket).send(exchange);
  }

  return () => hangUp();
}
