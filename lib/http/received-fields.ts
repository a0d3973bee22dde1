// Unpacks the block in which received header lines arrive. Its form is in src/http/parser.h.
import { kJoinWithSemicolon, kKeepFirst, kList, knownFields } from 'native:http_parser';

export type Headers = Record<string, string | string[] | undefined>;

const KEYS = knownFields.map(([key]) => key);
const REPEATS = knownFields.map(([, repeat]) => repeat);
const IDS = new Map(KEYS.map((key, id) => [key, id]));

function merge(headers: Headers, key: string, repeat: number, value: string, joinAll: boolean): void {
  const earlier = headers[key];
  if (repeat === kList) {
    if (Array.isArray(earlier)) earlier.push(value);
    else headers[key] = [value];
  } else if (typeof earlier !== 'string') {
    if (key !== '__proto__') headers[key] = value;
    else Object.defineProperty(headers, key, { value, writable: true, enumerable: true, configurable: true });
  } else if (repeat !== kKeepFirst || joinAll) {
    headers[key] = earlier + (repeat === kJoinWithSemicolon ? '; ' : ', ') + value;
  }
}

export function addLine(headers: Headers, name: string, value: string, joinAll: boolean): void {
  const key = name.toLowerCase();
  merge(headers, key, REPEATS[IDS.get(key) ?? 0], value, joinAll);
}

/** `fields` is the block, or the names and values once those have been unpacked. */
export function toHeaders(fields: string | string[], joinAll: boolean): Headers {
  const headers: Headers = {};
  if (typeof fields !== 'string') {
    for (let i = 0; i + 1 < fields.length; i += 2) addLine(headers, fields[i], fields[i + 1], joinAll);
    return headers;
  }
  for (let start = 0; start < fields.length; ) {
    const id = fields.charCodeAt(start++);
    const colon = id === 0 ? fields.indexOf(':', start) : start + KEYS[id].length;
    const end = fields.indexOf('\n', colon);
    const key = id === 0 ? fields.slice(start, colon).toLowerCase() : KEYS[id];
    merge(headers, key, REPEATS[id], fields.slice(colon + 1, end), joinAll);
    start = end + 1;
  }
  return headers;
}

export function toNamesAndValues(fields: string | string[]): string[] {
  if (typeof fields !== 'string') return fields;
  const flat: string[] = [];
  for (let start = 1; start < fields.length; ) {
    const colon = fields.indexOf(':', start);
    const end = fields.indexOf('\n', colon);
    flat.push(fields.slice(start, colon), fields.slice(colon + 1, end));
    start = end + 2;
  }
  return flat;
}

export function toDistinct(flat: string[]): Record<string, string[]> {
  const lists: Record<string, string[]> = Object.create(null);
  for (let i = 0; i + 1 < flat.length; i += 2) {
    const key = flat[i].toLowerCase();
    lists[key] ??= [];
    lists[key].push(flat[i + 1]);
  }
  return lists;
}
