import { load } from 'eddy:library';
import { canonicalIp } from 'native:ip';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { kInspect } from '../core/properties.ts';
import { validateObject, validatePort, validateString, validateUint32 } from '../core/validate.ts';
import { defineCloneable } from '../worker/transferable.ts';

export type Family = 'ipv4' | 'ipv6';

interface Fields {
  address: string;
  port: number;
  family: Family;
  flowlabel: number;
}

export type Inspect = (value: unknown, options: object) => string;
const FLOW_LABEL_MASK = 0xfffff;

export class SocketAddress {
  readonly #fields: Fields;

  constructor(options: Partial<Omit<Fields, 'family'>> & { family?: string } = {}) {
    validateObject(options, 'options');
    const { family: given = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = typeof given === 'string' ? given.toLowerCase() : given;
    if (family !== 'ipv4' && family !== 'ipv6') throw ERR_INVALID_ARG_VALUE('options.family', given);
    const { address: text = family === 'ipv4' ? '127.0.0.1' : '::' } = options;
    validateString(text, 'options.address');
    const portNumber = validatePort(port, 'options.port');
    validateUint32(flowlabel, 'options.flowlabel');
    const address = canonicalIp(text);
    if (address === undefined || address.includes(':') !== (family === 'ipv6')) {
      throw Object.assign(new Error('Invalid socket address'), { code: 'ERR_INVALID_ADDRESS' });
    }
    this.#fields = {
      address,
      port: portNumber,
      family,
      flowlabel: family === 'ipv6' ? flowlabel & FLOW_LABEL_MASK : 0,
    };
  }

  static isSocketAddress(value: unknown): value is SocketAddress {
    return Object(value) === value && #fields in (value as object);
  }

  static parse(input: string): SocketAddress | undefined {
    validateString(input, 'input');
    try {
      const { hostname, port } = new (load('url/url').URL)(`http://${input}`);
      const family = hostname.startsWith('[') ? 'ipv6' : 'ipv4';
      return new SocketAddress({
        address: family === 'ipv6' ? hostname.slice(1, -1) : hostname,
        port: Number(port),
        family,
      });
    } catch {
      return undefined;
    }
  }

  get address(): string {
    return this.#fields.address;
  }

  get port(): number {
    return this.#fields.port;
  }

  get family(): Family {
    return this.#fields.family;
  }

  get flowlabel(): number {
    return this.#fields.flowlabel;
  }

  toJSON(): Fields {
    return { ...this.#fields };
  }

  [kInspect](depth: number, options: object, inspect: Inspect): unknown {
    return depth < 0 ? this : `SocketAddress ${inspect(this.toJSON(), options)}`;
  }
}

defineCloneable(SocketAddress, 'net/socket-address', {
  pack: (address) => address.toJSON(),
  unpack: (fields) => new SocketAddress(fields),
});
