// The opening handshake, which travels as fetch's requests do: through a dispatcher or a proxy, if there is one.
import { acceptKey } from 'native:websocket';
import { randomBytes } from '../crypto/random.ts';
import type { HeaderList } from '../fetch/header-list.ts';
import { prepare } from '../fetch/prepare.ts';
import type { RequestState } from '../fetch/request.ts';
import { transport } from '../fetch/transport.ts';
import type { Flow } from '../fetch/wire.ts';
import type { Duplex } from '../stream/duplex.ts';

export interface Agreement {
  socket: Duplex;
  protocol: string;
  extensions: string;
  headers: HeaderList;
}

function findFault(status: number, headers: HeaderList, key: string, protocols: string[]): string | undefined {
  const protocol = headers.get('sec-websocket-protocol');
  const extensions = headers.get('sec-websocket-extensions');
  if (status !== 101) return 'Received network error or non-101 status code.';
  if (headers.get('upgrade')?.toLowerCase() !== 'websocket') return 'Server did not set Upgrade header to "websocket".';
  if (!/(?:^|,)\s*upgrade\s*(?:,|$)/i.test(headers.get('connection') ?? ''))
    return 'Server did not set Connection header to "upgrade".';
  if (headers.get('sec-websocket-accept') !== acceptKey(key))
    return 'Incorrect hash received in Sec-WebSocket-Accept header.';
  if (extensions !== undefined && !/^permessage-deflate\s*(?:;[^,]*)?$/i.test(extensions))
    return 'Server chose an extension that was not offered.';
  if (protocol === undefined) return protocols.length > 0 ? 'Server did not respond with sent protocols.' : undefined;
  return protocols.includes(protocol) ? undefined : 'Protocol was not set in the opening handshake.';
}

export function shakeHands(
  request: RequestState,
  protocols: string[],
  onOpen: (agreement: Agreement) => void,
  onError: (error: unknown) => void,
): Flow {
  const key = randomBytes(16).toString('base64');
  const offer = request.headers;
  offer.set('sec-websocket-key', key);
  offer.set('sec-websocket-version', '13');
  if (protocols.length > 0) offer.set('sec-websocket-protocol', protocols.join(', '));
  offer.set('sec-websocket-extensions', 'permessage-deflate; client_max_window_bits');
  let headers: HeaderList;
  const flow = transport(prepare(request, 'websocket'), request.dispatcher, {
    onHead(status, _statusText, answer) {
      headers = answer;
      const fault = findFault(status, headers, key, protocols);
      if (fault === undefined) return;
      const error = new Error(fault);
      flow.abort(error);
      onError(error);
    },
    onUpgrade(socket) {
      onOpen({
        socket,
        headers,
        protocol: headers.get('sec-websocket-protocol') ?? '',
        extensions: headers.get('sec-websocket-extensions') ?? '',
      });
    },
    onData() {},
    onEnd() {},
    onError,
  });
  return flow;
}
