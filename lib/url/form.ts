// application/x-www-form-urlencoded. A list holds each name, then its value.
import { decodeFormText, percentDecode, percentEncoder } from './percent.ts';

const NEEDS_DECODING = /[%+]/;

const encode = percentEncoder(/[\w*.-]/, '+');

/** A leading `?` is skipped. */
export function parseForm(text: string): string[] {
  const list: string[] = [];
  let equals = -1;
  for (let start = text.startsWith('?') ? 1 : 0; start < text.length; ) {
    let end = text.indexOf('&', start);
    if (end < 0) end = text.length;
    if (equals < start) equals = text.indexOf('=', start);
    if (equals < 0) equals = text.length;
    if (equals < end) list.push(text.slice(start, equals), text.slice(equals + 1, end));
    else if (end > start) list.push(text.slice(start, end), '');
    start = end + 1;
  }
  if (NEEDS_DECODING.test(text)) for (let i = 0; i < list.length; i++) list[i] = decodeFormText(list[i], percentDecode);
  return list;
}

export function serializeForm(list: readonly string[]): string {
  let text = '';
  for (let i = 0; i < list.length; i += 2) text += `${i === 0 ? '' : '&'}${encode(list[i])}=${encode(list[i + 1])}`;
  return text;
}
