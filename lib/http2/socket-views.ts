// What programs get in place of the socket, whose bytes belong to the session.
import * as errors from './errors.ts';
import type { Link } from './link.ts';
import type { Http2Stream } from './stream.ts';
import type { Transport } from './transport.ts';

type Key = string | symbol;

const MOVES_BYTES: Key[] = ['write', 'read', 'pause', 'resume'];
const KEPT_FROM_SESSION: Key[] = [
  ...MOVES_BYTES,
  'destroy',
  'emit',
  'end',
  'setEncoding',
  'setKeepAlive',
  'setNoDelay',
];
const OF_SESSION: Key[] = ['setTimeout', 'ref', 'unref'];
const OF_STREAM: Key[] = ['on', 'once', 'end', 'emit', 'destroy', 'writable', 'destroyed', 'readable'];

function boundMember(owner: object, key: Key): unknown {
  const value: unknown = Reflect.get(owner, key);
  return typeof value === 'function' ? value.bind(owner) : value;
}

/** Forwards each property to the object that `ownerOf` picks for it. */
function viewOf(target: object, ownerOf: (key: Key) => object, socket: () => object): Transport {
  return new Proxy(target, {
    get: (_, key) => boundMember(ownerOf(key), key),
    set: (_, key, value) => Reflect.set(ownerOf(key), key, value),
    has: (_, key) => key in target || key in socket(),
    getPrototypeOf: () => Reflect.getPrototypeOf(socket()),
  }) as Transport;
}

const views = new WeakMap<object, Transport>();

export function sessionSocket(link: Link): Transport | undefined {
  if (link.isDestroyed) return undefined;
  const socket = (): Transport => {
    if (link.transport.socket === undefined || link.isDestroyed) throw errors.SOCKET_UNBOUND();
    return link.transport.socket;
  };
  const ownerOf = (key: Key): object => {
    if (KEPT_FROM_SESSION.includes(key)) throw errors.NO_SOCKET_MANIPULATION();
    return OF_SESSION.includes(key) ? link.session : socket();
  };
  const view = views.get(link) ?? viewOf(link.session, ownerOf, socket);
  views.set(link, view);
  return view;
}

/** For the compatibility API, in which a stream plays the part of the socket. */
export function streamSocket(stream: Http2Stream, link: Link): Transport {
  const socket = (): object => (stream.destroyed ? stream : (link.transport.socket ?? stream));
  const ownerOf = (key: Key): object => {
    if (MOVES_BYTES.includes(key)) throw errors.NO_SOCKET_MANIPULATION();
    if (OF_STREAM.includes(key)) return stream;
    return key === 'setTimeout' ? (stream.session ?? stream) : socket();
  };
  return viewOf(stream, ownerOf, socket);
}
