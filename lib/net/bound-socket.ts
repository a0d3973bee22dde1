import type { Pipe } from 'native:pipe';
import { kIpv6Only, kReusePort, Tcp } from 'native:tcp';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateObject, validatePort, validateString } from '../core/validate.ts';
import { addressError, checked } from '../io/errors.ts';
import { type AddressInfo, isIP } from './address.ts';
import { ERR_SOCKET_HANDLE_ADOPTED } from './errors.ts';
import { openListener, type Where } from './listener.ts';

interface BoundSocketOptions {
  host?: string;
  port?: number;
  path?: string;
  ipv6Only?: boolean;
  reusePort?: boolean;
}

const handles = new WeakMap<object, Tcp | Pipe>();
const paths = new WeakMap<object, string>();

function whereOf(options: BoundSocketOptions): Where {
  const { path, ipv6Only = false, reusePort = false, host = ipv6Only ? '::' : '0.0.0.0', port = 0 } = options;
  if (path !== undefined) {
    validateString(path, 'options.path');
    if ([options.host, options.port, options.ipv6Only, options.reusePort].some((value) => value !== undefined)) {
      throw ERR_INVALID_ARG_VALUE(
        'options',
        options,
        'path is mutually exclusive with host, port, ipv6Only, and reusePort',
      );
    }
    return { address: path, port: -1 };
  }
  validateBoolean(ipv6Only, 'options.ipv6Only');
  validateBoolean(reusePort, 'options.reusePort');
  validateString(host, 'options.host');
  if (!isIP(host)) {
    const reason = 'must be a numeric IP address; net.BoundSocket does not perform DNS resolution';
    throw ERR_INVALID_ARG_VALUE('options.host', host, reason);
  }
  const flags = (ipv6Only ? kIpv6Only : 0) | (reusePort ? kReusePort : 0);
  return { address: host, port: validatePort(port, 'options.port'), flags };
}

function handleOf(bound: object): Tcp | Pipe {
  if (!(bound instanceof BoundSocket)) throw ERR_INVALID_ARG_TYPE('options.handle', 'net.BoundSocket', bound);
  const handle = handles.get(bound);
  if (handle === undefined) throw ERR_SOCKET_HANDLE_ADOPTED();
  return handle;
}

/** Takes the socket for a server or a client. */
export function adopt(bound: object): Tcp | Pipe {
  const handle = handleOf(bound);
  handles.delete(bound);
  return handle;
}

export const pathOf = (bound: object): string | undefined => paths.get(bound);

/** An address that is reserved now and used later. */
export class BoundSocket {
  constructor(options: BoundSocketOptions = {}) {
    validateObject(options, 'options');
    const where = whereOf(options);
    const handle = openListener(where);
    if (typeof handle === 'number') throw addressError(handle, 'bind', where.address, Math.max(where.port, 0));
    handles.set(this, handle);
    if (options.path !== undefined) paths.set(this, options.path);
  }

  get isPipe(): boolean {
    return paths.has(this);
  }

  address(): AddressInfo | string {
    const handle = handleOf(this);
    const name = {};
    if (handle instanceof Tcp) checked(handle.getsockname(name), 'getsockname');
    return paths.get(this) ?? name;
  }

  fd(): number {
    return handleOf(this).descriptor();
  }

  close(): void {
    adopt(this).close();
  }

  [Symbol.dispose](): void {
    if (handles.has(this)) this.close();
  }
}
