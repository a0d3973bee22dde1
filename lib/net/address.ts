// How addresses are written, in text and as the arguments of `listen` and `connect`.
import { load } from 'eddy:library';
import { ipVersion } from 'native:ip';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import type { BlockList } from './block-list.ts';

export interface AddressInfo {
  address?: string;
  family?: string;
  port?: number;
}

export const isIP = (input: unknown): number => ipVersion(`${input}`);
export const isIPv4 = (input: unknown): boolean => isIP(input) === 4;
export const isIPv6 = (input: unknown): boolean => isIP(input) === 6;

/** A string that is no port number names a Unix socket. */
export const isSocketPath = (value: unknown): value is string => typeof value === 'string' && !(Number(value) >= 0);

export type Normalized<Options> = [options: Options, callback: (() => void) | null];

/** Marks a list that is normalized already. Tracers that wrap `connect` expect one as its only argument. */
export const kNormalized = Symbol('normalizedArgs');

/** Reads `(options)`, `(path)` or `(port, host)`, each with a callback at the end. */
export function normalizeArguments<Options>(args: readonly unknown[]): Normalized<Options> {
  const [first, second] = args;
  const last = args.at(-1);
  let options = first;
  if (args.length === 0) options = {};
  else if (isSocketPath(first)) options = { path: first };
  else if (Object(first) !== first || typeof first === 'function') {
    options = typeof second === 'string' ? { port: first, host: second } : { port: first };
  }
  const normalized = [options, typeof last === 'function' ? last : null] as Normalized<Options> & Record<symbol, true>;
  normalized[kNormalized] = true;
  return normalized;
}

export function validateBlockList(value: unknown, name: string): BlockList {
  if (!load('net/block-list').BlockList.isBlockList(value)) throw ERR_INVALID_ARG_TYPE(name, 'net.BlockList', value);
  return value;
}

export function isBlocked(list: BlockList | undefined, ip: string): boolean {
  return list?.check(ip, ip.includes(':') ? 'ipv6' : 'ipv4') ?? false;
}
