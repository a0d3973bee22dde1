// The types of DNS record, and the shape in which programs get each.
import { Buffer } from '../buffer/buffer.ts';

type Value = string | number | ArrayBuffer;

export interface RawRecord {
  type: number;
  ttl: number;
  values: Value[];
}

export interface RecordType {
  code: number;
  /** As in `resolveMx` and `queryMx`. */
  suffix: string;
  shape(values: Value[]): unknown;
}

const text = (value: Value): string => Buffer.from(value as ArrayBuffer).toString('latin1');
const only = ([value]: Value[]): Value => value;
const named =
  (...names: string[]) =>
  (values: Value[]): object =>
    Object.fromEntries(names.map((name, i) => [name, values[i]]));

export const RECORD_TYPES = new Map<string, RecordType>([
  ['A', { code: 1, suffix: 'A', shape: only }],
  ['CNAME', { code: 5, suffix: 'Cname', shape: only }],
  ['AAAA', { code: 28, suffix: 'Aaaa', shape: only }],
  ['MX', { code: 15, suffix: 'Mx', shape: ([priority, exchange]) => ({ exchange, priority, type: 'MX' }) }],
  ['NS', { code: 2, suffix: 'Ns', shape: only }],
  ['TXT', { code: 16, suffix: 'Txt', shape: (values) => values.map(text) }],
  [
    'SRV',
    {
      code: 33,
      suffix: 'Srv',
      shape: ([priority, weight, port, name]) => ({ name, port, priority, weight, type: 'SRV' }),
    },
  ],
  [
    'NAPTR',
    { code: 35, suffix: 'Naptr', shape: named('order', 'preference', 'flags', 'service', 'regexp', 'replacement') },
  ],
  ['PTR', { code: 12, suffix: 'Ptr', shape: only }],
  [
    'SOA',
    { code: 6, suffix: 'Soa', shape: named('nsname', 'hostmaster', 'serial', 'refresh', 'retry', 'expire', 'minttl') },
  ],
  ['TLSA', { code: 52, suffix: 'Tlsa', shape: named('certUsage', 'selector', 'match', 'data') }],
  [
    'CAA',
    {
      code: 257,
      suffix: 'Caa',
      shape: ([critical, tag, value]) => ({ critical, [`${tag}`]: text(value), type: 'CAA' }),
    },
  ],
  ['ANY', { code: 255, suffix: 'Any', shape: only }],
]);

const isAddress = (name: string): boolean => name === 'A' || name === 'AAAA';

function ofType(name: string, records: RawRecord[], withTtl: boolean): unknown[] {
  const { code, shape } = RECORD_TYPES.get(name) as RecordType;
  const wanted = records.filter(({ type }) => type === code);
  return wanted.map(({ values, ttl }) => (withTtl && isAddress(name) ? { address: values[0], ttl } : shape(values)));
}

function labelled(type: string, record: unknown): object {
  if (typeof record === 'string') return { value: record, type };
  return Array.isArray(record) ? { entries: record, type } : { ...(record as object), type };
}

/** Undefined if the answer holds nothing of the type. */
export function shapeAnswer(name: string, records: RawRecord[], withTtl: boolean): unknown {
  const found =
    name === 'ANY'
      ? [...RECORD_TYPES.keys()].flatMap((type) => ofType(type, records, true).map((record) => labelled(type, record)))
      : ofType(name, records, withTtl);
  if (found.length === 0) return undefined;
  return name === 'SOA' ? found[0] : found;
}
