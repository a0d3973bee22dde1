// What the callback and promise forms of Resolver share: the servers, and the questions put to them.

import { load } from 'eddy:library';
import { ipVersion } from 'native:ip';
import { NameResolver } from 'native:name_resolver';
import type { CodedError } from '../core/errors.ts';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { defineHidden } from '../core/properties.ts';
import { validateArray, validateInt32, validatePort, validateString, validateUint32 } from '../core/validate.ts';
import { EINVAL } from '../io/errors.ts';
import { asRequest, currentFrame, setFrame } from '../loop/context.ts';
import { nextTick } from '../loop/ticks.ts';
import { ERR_INVALID_IP_ADDRESS } from '../net/errors.ts';
import { codeOfAresStatus, dnsError } from './errors.ts';
import { type RawRecord, RECORD_TYPES, shapeAnswer } from './records.ts';
import { observed, type Work } from './work.ts';

export interface ResolverOptions {
  timeout?: number;
  tries?: number;
  maxTimeout?: number;
}

type Listener = (status: number, records: RawRecord[]) => void;

const DNS_PORT = 53;
const kOpen = Symbol('open');
const kNative = Symbol('native');

const listeners = new Map<number, Listener>();
let lastQuestion = 0;

function onAnswer(id: number, status: number, records: RawRecord[]): void {
  const listener = listeners.get(id);
  listeners.delete(id);
  listener?.(status, records);
}

/** From "ip", "ip:port" or "[ip]:port". */
function splitServer(server: string): [ip: string, port: number] {
  if (ipVersion(server) !== 0) return [server, DNS_PORT];
  const [, inBrackets, bare, port] = /^(?:\[([^[\]]+)\]|([\d.]+))(?::(\d+))?(?:%\w+)?$/.exec(server) ?? [];
  const ip = inBrackets ?? bare ?? '';
  if (ipVersion(ip) === 0) throw ERR_INVALID_IP_ADDRESS(server);
  return [ip, validatePort(port ?? 0) || DNS_PORT];
}

const joinServer = (ip: string, port: number): string => (ip.includes(':') ? `[${ip}]:${port}` : `${ip}:${port}`);

// c-ares takes a link-local server only with an interface, and that after the port.
function toAresServer(server: string): string {
  const [address, port] = splitServer(server);
  const [ip, zone = /^fe[89ab].:/i.test(ip) ? 'lo' : ''] = address.split('%');
  return joinServer(ip, port) + (zone && `%${zone}`);
}

export class ResolverBase {
  readonly [kOpen]: () => NameResolver;
  [kNative]: NameResolver | undefined;

  constructor(options?: ResolverOptions) {
    const { timeout = -1, tries = 4, maxTimeout = 0 } = { ...options };
    validateInt32(timeout, 'options.timeout', -1);
    validateInt32(tries, 'options.tries', 1);
    validateUint32(maxTimeout, 'options.maxTimeout');
    this[kOpen] = () =>
      Object.assign(new NameResolver(timeout, tries, Math.min(maxTimeout, 2 ** 31 - 1)), { onAnswer });
  }

  get _handle(): NameResolver {
    this[kNative] ??= this[kOpen]();
    return this[kNative];
  }

  cancel(): void {
    this[kNative]?.cancel();
  }

  getServers(): string[] {
    const servers = this._handle.getServers();
    if (!servers) return [];
    return servers
      .split(',')
      .map(splitServer)
      .map(([ip, port]) => (port === DNS_PORT ? ip : joinServer(ip, port)));
  }

  setServers(servers: string[]): void {
    validateArray(servers, 'servers');
    const checked = servers.flatMap((server, i) => {
      validateString(server, `servers[${i}]`);
      return toAresServer(server);
    });
    this._handle.setServers(checked);
  }

  setLocalAddress(ipv4: string, ipv6?: string): void {
    validateString(ipv4, 'ipv4');
    if (ipv6 !== undefined) validateString(ipv6, 'ipv6');
    if (ipVersion(ipv4) === 0) throw ERR_INVALID_ARG_VALUE('ipv4', ipv4);
    const other = ipv6 ?? (ipVersion(ipv4) === 4 ? '::' : '0.0.0.0');
    if (ipVersion(other) === 0 || ipVersion(other) === ipVersion(ipv4)) throw ERR_INVALID_ARG_VALUE('ipv6', ipv6);
    this._handle.setLocalAddress(ipv4);
    this._handle.setLocalAddress(other);
  }
}

function question(
  name: string,
  type: string,
  syscall: string,
  withTtl: boolean,
  ask: (id: number) => void,
): Work<unknown> {
  return observed(
    syscall,
    (result) => ({ host: name, ttl: withTtl, result }),
    (done) => {
      const frame = currentFrame();
      const id = ++lastQuestion >>> 0;
      try {
        ask(id);
      } catch (error) {
        if ((error as CodedError).code !== 'ERR_ACCESS_DENIED') throw error;
        return nextTick(done, error as Error);
      }
      const finish = asRequest('QUERYWRAP', undefined, done);
      listeners.set(id, (status, records) => {
        setFrame(frame);
        const answer = status === 0 ? shapeAnswer(type, records, withTtl) : undefined;
        if (answer !== undefined) finish(null, answer);
        else finish(dnsError(status === 0 ? 'ENODATA' : codeOfAresStatus(status), syscall, name));
      });
    },
  );
}

function query(resolver: ResolverBase, name: string, type: string, options?: unknown): Work<unknown> {
  validateString(type, 'rrtype');
  const known = RECORD_TYPES.get(type);
  if (known === undefined) throw ERR_INVALID_ARG_VALUE('rrtype', type);
  validateString(name, 'name');
  if (name.includes('\0')) throw ERR_INVALID_ARG_VALUE('name', name, 'must be a string without null bytes');
  const ascii = /^[!-~]*$/.test(name) ? name : load('url/domain').domainToASCII(name) || name;
  const withTtl = Boolean((options as { ttl?: unknown } | undefined)?.ttl);
  return question(name, type, `query${known.suffix}`, withTtl, (id) => resolver._handle.query(id, ascii, known.code));
}

function reverse(resolver: ResolverBase, ip: string): Work<unknown> {
  validateString(ip, 'name');
  return question(ip, 'PTR', 'getHostByAddr', false, (id) => {
    if (ipVersion(ip) === 0) throw dnsError('EINVAL', 'getHostByAddr', ip, EINVAL);
    resolver._handle.reverse(id, ip);
  });
}

export type Plan = (resolver: ResolverBase, name: string, second?: unknown) => Work<unknown>;
export type Method = (this: ResolverBase, name: string, ...rest: never[]) => unknown;

const plans = new Map<string, Plan>([
  ['resolve', (resolver, name, type = 'A') => query(resolver, name, type as string)],
  ['reverse', reverse],
]);
for (const [type, { suffix }] of RECORD_TYPES) {
  const method = `resolve${{ A: 4, AAAA: 6 }[type] ?? suffix}`;
  plans.set(method, (resolver, name, options) => query(resolver, name, type, options));
}

/** The resolver behind the modules' own functions. `setServers` replaces it, and leaves open questions alone. */
let standard = new ResolverBase();

/** Gives `Resolver` its methods in the form that `adapt` makes, and returns the module's functions. */
export function defineQueries(Resolver: typeof ResolverBase, adapt: (plan: Plan) => Method) {
  const functions: Record<string, (name: string, ...rest: never[]) => unknown> = {};
  for (const [name, plan] of plans) {
    const method = Object.defineProperty(adapt(plan), 'name', { value: name });
    defineHidden(Resolver.prototype, { [name]: method });
    functions[name] = Object.defineProperty((...args: [string]) => method.apply(standard, args), 'name', {
      value: name,
    });
  }
  return { ...functions, getServers, setServers };
}

const getServers = (): string[] => standard.getServers();

function setServers(servers: string[]): void {
  const replacement = new ResolverBase();
  replacement.setServers(servers);
  standard = replacement;
}
