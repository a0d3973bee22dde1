import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { isIP, isIPv4, isIPv6, normalizeArguments } from '../net/address.ts';
import { familySelection } from '../net/family-selection.ts';
import { Server } from '../net/server.ts';
import { Socket } from '../net/socket.ts';

function connect(...args: unknown[]): Socket {
  return load('net/connect').createConnection(args);
}

function createServer(...args: ConstructorParameters<typeof Server>): Server {
  return new Server(...args);
}

export default defineLazy(
  {
    _normalizeArgs: normalizeArguments,
    connect,
    createConnection: connect,
    createServer,
    isIP,
    isIPv4,
    isIPv6,
    Server,
    Socket,
    Stream: Socket,
    ...familySelection,
  },
  {
    BlockList: () => load('net/block-list').BlockList,
    SocketAddress: () => load('net/socket-address').SocketAddress,
    BoundSocket: () => load('net/bound-socket').BoundSocket,
  },
);
