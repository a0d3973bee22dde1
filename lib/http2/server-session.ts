import * as native from 'native:http2';
import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import type { EventEmitter } from '../events/emitter.ts';
import { ERR_INVALID_CHAR } from '../http/errors.ts';
import { URL } from '../url/url.ts';
import * as errors from './errors.ts';
import type { Headers } from './headers.ts';
import { Link } from './link.ts';
import { checkedOptions, type SessionOptions } from './options.ts';
import { numbers } from './protocol.ts';
import { openServerStream } from './server-stream.ts';
import { Http2Session, kLink, liveLink } from './session.ts';
import { kExchange } from './stream.ts';
import type { Transport } from './transport.ts';

type Origin = string | { origin: string };

/** What fits in the smallest frame, after a length of two bytes. */
const LONGEST_PAYLOAD = numbers.MIN_MAX_FRAME_SIZE - 2;

class ServerLink extends Link {
  server: EventEmitter | undefined = undefined;

  protected accept(id: number, headers: Headers, flags: number, list: string[]): void {
    const hasEnded = (flags & numbers.NGHTTP2_FLAG_END_STREAM) !== 0;
    const stream = openServerStream(this, id, headers, hasEnded);
    stream[kExchange].endsAfterHeaders = hasEnded;
    this.server?.emit('stream', stream, headers, flags, list);
    this.session.emit('stream', stream, headers, flags, list);
  }
}

const originOf = (origin: Origin): unknown =>
  typeof origin === 'string' ? new URL(origin).origin : (origin?.origin ?? origin);

export class ServerHttp2Session extends Http2Session {
  declare [kLink]: ServerLink;

  get server(): EventEmitter | undefined {
    return this[kLink].server;
  }

  altsvc(alt: string, originOrStream: Origin | number): void {
    const link = liveLink(this);
    const isStream = typeof originOrStream === 'number';
    if (isStream && (originOrStream >>> 0 !== originOrStream || originOrStream === 0)) {
      throw ERR_OUT_OF_RANGE('originOrStream', `> 0 && < ${2 ** 32}`, originOrStream);
    }
    const origin = isStream || originOrStream === undefined ? '' : originOf(originOrStream);
    if (typeof origin !== 'string') {
      throw ERR_INVALID_ARG_TYPE('originOrStream', ['string', 'number', 'URL', 'object'], originOrStream);
    }
    if (!isStream && originOrStream !== undefined && (origin === '' || origin === 'null'))
      throw errors.ALTSVC_INVALID_ORIGIN();
    validateString(alt, 'alt');
    if (/[^\t -[\]-~\x80-\xff]/.test(alt)) throw ERR_INVALID_CHAR('alt');
    if (alt.length + origin.length > LONGEST_PAYLOAD) throw errors.ALTSVC_LENGTH();
    native.sendAltSvc(link, isStream ? originOrStream | 0 : 0, origin, alt);
  }

  origin(...given: Origin[]): void {
    const link = liveLink(this);
    const origins = given.map((each) => {
      const origin = typeof each === 'object' && each !== null ? each.origin : originOf(each);
      validateString(origin, 'origin');
      if (origin === 'null') throw errors.INVALID_ORIGIN();
      return origin;
    });
    if (origins.join('  ').length > LONGEST_PAYLOAD) throw errors.ORIGIN_LENGTH();
    if (origins.length > 0) native.sendOrigins(link, origins);
  }
}

export function openServerSession(
  socket: Transport,
  options: SessionOptions,
  server?: EventEmitter,
): ServerHttp2Session {
  const session = new ServerHttp2Session();
  const link = new ServerLink(session, true, options, socket);
  link.server = server;
  session[kLink] = link;
  link.transport.attach();
  return session;
}

export function performServerHandshake(socket: Transport, options?: SessionOptions): ServerHttp2Session {
  return openServerSession(socket, checkedOptions(options));
}
