// Names through the system's resolver.
import { optionValue } from 'native:engine';
import { ipVersion } from 'native:ip';
import { ADDRCONFIG, ALL, findAddresses, findNames, V4MAPPED } from 'native:lookup';
import { errorName } from 'native:system';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateNumber, validateOneOf, validatePort, validateString } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';
import { isIP } from '../net/address.ts';
import { dnsError } from './errors.ts';
import { observed, type Work } from './work.ts';

export interface LookupAddress {
  address: string;
  family: number;
}

interface LookupOptions {
  family?: number | string;
  hints?: number;
  all?: boolean;
  verbatim?: boolean;
  order?: string;
}

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
let defaultOrder = optionValue('--dns-result-order') ?? 'verbatim';

export const getDefaultResultOrder = (): string => defaultOrder;

export function setDefaultResultOrder(order: string): void {
  validateOneOf(order, 'dnsOrder', ORDERS);
  defaultOrder = order;
}

function lookupError(status: number, syscall: string, hostname: string): Error {
  const name = errorName(status);
  return dnsError(name === 'EAI_NONAME' || name === 'EAI_NODATA' ? 'ENOTFOUND' : name, syscall, hostname, status);
}

function readOptions(given: unknown): { family: number; hints: number; all: boolean; order: string } {
  if (typeof given === 'number') validateOneOf(given, 'family', [0, 4, 6]);
  else if (given !== undefined && typeof given !== 'object')
    throw ERR_INVALID_ARG_TYPE('options', ['integer', 'object'], given);
  const options: LookupOptions = typeof given === 'number' ? { family: given } : (given ?? {});
  const hints = options.hints ?? 0;
  validateNumber(hints, 'options.hints');
  if (hints & ~(ADDRCONFIG | ALL | V4MAPPED)) throw ERR_INVALID_ARG_VALUE('hints', hints >>> 0);
  const family = options.family === 'IPv4' ? 4 : options.family === 'IPv6' ? 6 : (options.family ?? 0);
  validateOneOf<number>(family, 'options.family', [0, 4, 6]);
  const all = options.all ?? false;
  validateBoolean(all, 'options.all');
  if (options.verbatim != null) validateBoolean(options.verbatim, 'options.verbatim');
  const order =
    options.order ?? (options.verbatim == null ? defaultOrder : options.verbatim ? 'verbatim' : 'ipv4first');
  validateOneOf(order, 'options.order', ORDERS);
  return { family, hints: hints | 0, all, order };
}

export function validateHostname(hostname: unknown): void {
  if (!hostname) return;
  validateString(hostname, 'hostname');
  if (hostname.includes('\0')) throw ERR_INVALID_ARG_VALUE('hostname', hostname, 'must be a string without null bytes');
}

export function lookUpAddresses(hostname: string, options: unknown): Work<LookupAddress | LookupAddress[]> {
  const { family, hints, all, order } = readOptions(options);
  let listed: string[] = [];
  const describe = () => ({ hostname, family, hints, verbatim: order === 'verbatim', order, addresses: listed });
  return observed('lookup', describe, (done) => {
    if (!hostname) throw ERR_INVALID_ARG_VALUE('hostname', hostname, 'must be a non-empty string');
    const give = (addresses: string[]): void => {
      listed = addresses;
      const found = addresses.map((address) => ({ address, family: ipVersion(address) }));
      if (order !== 'verbatim')
        found.sort((a, b) => (order === 'ipv4first' ? a.family - b.family : b.family - a.family));
      done(null, all ? found : found[0]);
    };
    if (ipVersion(hostname) !== 0) return nextTick(give, [hostname]);
    findAddresses(hostname, family, hints, (denial, result) => {
      if (denial || result.status < 0) done(denial ?? lookupError(result.status, 'getaddrinfo', hostname));
      else give(result.addresses);
    });
  });
}

export function lookUpService(address: string, port: unknown): Work<{ hostname: string; service: string }> {
  if (isIP(address) === 0) throw ERR_INVALID_ARG_VALUE('address', address);
  const number = validatePort(port);
  return observed(
    'lookupService',
    (names) => ({ host: address, port: number, ...names }),
    (done) =>
      findNames(`${address}`, number, (denial, result) => {
        if (denial || result.status < 0) done(denial ?? lookupError(result.status, 'getnameinfo', address));
        else done(null, { hostname: result.hostname, service: result.service });
      }),
  );
}
