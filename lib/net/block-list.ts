import { AddressRules } from 'native:address_rules';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { kInspect } from '../core/properties.ts';
import { validateArray, validateInt32, validateString } from '../core/validate.ts';
import { defineCloneable } from '../worker/transferable.ts';
import { type Inspect, SocketAddress } from './socket-address.ts';

type Address = string | SocketAddress;
/** A rule's text, and what it covers: from `first` to `last`, or all that share `prefix` bits with `first`. */
type Rule = [text: string, first: string, last: string, prefix?: number];

const RULE_TEXT = /^(Address|Range|Subnet): IPv([46]) ([\da-fA-F:.]+)(?:[-/]([\da-fA-F:.]+))?$/;
const kRules = Symbol('rules');

function toAddress(address: Address, family: string, name: string): SocketAddress {
  if (SocketAddress.isSocketAddress(address)) return address;
  validateString(address, name);
  validateString(family, 'family');
  return new SocketAddress({ address, family });
}

const label = ({ family, address }: SocketAddress): string => `IPv${family.at(-1)} ${address}`;

function addressRule(address: Address, family = 'ipv4'): Rule {
  const only = toAddress(address, family, 'address');
  return [`Address: ${label(only)}`, only.address, only.address];
}

function rangeRule(start: Address, end: Address, family = 'ipv4'): Rule {
  const first = toAddress(start, family, 'start');
  const last = toAddress(end, family, 'end');
  return [`Range: ${label(first)}-${last.address}`, first.address, last.address];
}

function subnetRule(network: Address, prefix: number, family = 'ipv4'): Rule {
  const base = toAddress(network, family, 'network');
  validateInt32(prefix, 'prefix', 0, base.family === 'ipv4' ? 32 : 128);
  return [`Subnet: ${label(base)}/${prefix}`, base.address, base.address, prefix];
}

function cidrRule(cidr: unknown): Rule {
  validateString(cidr, 'cidr');
  const [, network, prefix] = /^(.*)\/(.*)$/.exec(cidr) ?? [];
  if (network === undefined)
    throw ERR_INVALID_ARG_VALUE('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  if (!/^\d+$/.test(prefix)) throw ERR_INVALID_ARG_VALUE('cidr', cidr, 'prefix length must be a valid integer');
  return subnetRule(network, Number(prefix), network.includes(':') ? 'ipv6' : 'ipv4');
}

export class BlockList {
  static readonly PRIVATE_RANGES = Object.freeze([
    '10.0.0.0/8',
    '172.16.0.0/12',
    '192.168.0.0/16',
    '127.0.0.0/8',
    '::1/128',
    '169.254.0.0/16',
    'fe80::/10',
    'fc00::/7',
  ]);

  [kRules] = new AddressRules();

  static isBlockList(value: unknown): value is BlockList {
    return Object(value) === value && kRules in (value as object);
  }

  addAddress(address: Address, family?: string): void {
    this.addAddresses([address], family);
  }

  addAddresses(addresses: Address[], family?: string): void {
    validateArray(addresses, 'addresses');
    for (const rule of addresses.map((address) => addressRule(address, family))) {
      this[kRules].remove(rule[0]);
      this[kRules].add(...rule);
    }
  }

  addRange(start: Address, end: Address, family = 'ipv4'): void {
    if (!this[kRules].add(...rangeRule(start, end, family))) {
      throw ERR_INVALID_ARG_VALUE('start', toAddress(start, family, 'start'), 'must come before end');
    }
  }

  addSubnet(network: Address, prefix: number, family?: string): void {
    this[kRules].add(...subnetRule(network, prefix, family));
  }

  addCIDR(cidr: string): void {
    this[kRules].add(...cidrRule(cidr));
  }

  addCIDRs(cidrs: string[]): void {
    validateArray(cidrs, 'cidrs');
    for (const rule of cidrs.map(cidrRule)) this[kRules].add(...rule);
  }

  removeAddress(address: Address, family?: string): void {
    this[kRules].remove(addressRule(address, family)[0]);
  }

  removeRange(start: Address, end: Address, family?: string): void {
    this[kRules].remove(rangeRule(start, end, family)[0]);
  }

  removeSubnet(network: Address, prefix: number, family?: string): void {
    this[kRules].remove(subnetRule(network, prefix, family)[0]);
  }

  removeCIDR(cidr: string): void {
    this[kRules].remove(cidrRule(cidr)[0]);
  }

  clear(): void {
    this[kRules].clear();
  }

  check(address: Address, family = 'ipv4'): boolean {
    if (SocketAddress.isSocketAddress(address)) return this[kRules].covers(address.address);
    validateString(address, 'address');
    validateString(family, 'family');
    return family.toLowerCase() === (address.includes(':') ? 'ipv6' : 'ipv4') && this[kRules].covers(address);
  }

  get rules(): string[] {
    return this[kRules].texts();
  }

  get size(): number {
    return this[kRules].size();
  }

  toJSON(): string[] {
    return this.rules;
  }

  fromJSON(data: string | readonly string[]): void {
    const texts: unknown = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(texts) || texts.some((text) => typeof text !== 'string')) {
      throw ERR_INVALID_ARG_TYPE('data', 'string or string[]', data);
    }
    for (const text of texts) {
      const [, kind, version, first, second] = RULE_TEXT.exec(text) ?? [];
      if (kind === 'Address') this.addAddress(first, `ipv${version}`);
      else if (kind === 'Range') this.addRange(first, second, `ipv${version}`);
      else if (kind === 'Subnet') this.addSubnet(first, Number(second), `ipv${version}`);
    }
  }

  [kInspect](depth: number, options: object, inspect: Inspect): unknown {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }
}

// A clone shares its rules with the original.
defineCloneable(BlockList, 'net/block-list', {
  pack: (list) => list[kRules],
  unpack: (rules) => Object.assign(new BlockList(), { [kRules]: rules }),
});
