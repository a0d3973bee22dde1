// The schemes that need no network: data: and blob:.
import { atob } from '../buffer/base64.ts';
import { blobContent } from '../buffer/blob.ts';
import { Buffer } from '../buffer/buffer.ts';
import { resolveObjectURL } from '../buffer/object-urls.ts';
import { Body } from './body.ts';
import { HeaderList } from './header-list.ts';
import { parseMediaType } from './media-type.ts';
import type { RequestState } from './request.ts';
import { withoutFragment } from './response.ts';

interface LocalResponse {
  status: number;
  statusText: string;
  headers: HeaderList;
  body: Body;
}

const BASE64_MARK = /; *base64$/i;

function readDataUrl(href: string): LocalResponse {
  const comma = href.indexOf(',');
  if (comma < 0) throw new Error('failed to fetch the data URL');
  const label = href.slice('data:'.length, comma).trim();
  let data = href
    .slice(comma + 1)
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  if (BASE64_MARK.test(label)) data = atob(data);
  const type =
    parseMediaType(label.replace(BASE64_MARK, '').replace(/^;/, 'text/plain;')) ?? 'text/plain;charset=US-ASCII';
  return {
    status: 200,
    statusText: 'OK',
    headers: HeaderList.fromPairs(['content-type', `${type}`]),
    body: new Body(Buffer.from(data, 'latin1')),
  };
}

function readBlobUrl({ url, method, headers }: RequestState): LocalResponse {
  const whole = url.search === '' && method === 'GET' ? resolveObjectURL(withoutFragment(url)) : undefined;
  if (whole === undefined) throw new Error('invalid method or unknown blob');
  const range = headers.get('range');
  let blob = whole;
  const fields = ['content-type', whole.type];
  if (range !== undefined) {
    const [, first = '', last = ''] = /^bytes[ \t]*=[ \t]*(\d*)[ \t]*-[ \t]*(\d*)$/.exec(range) ?? [];
    const start = first === '' ? Math.max(whole.size - Number(last), 0) : Number(first);
    const end = first === '' || last === '' ? whole.size : Math.min(Number(last) + 1, whole.size);
    if (start >= end) throw new Error('failed to fetch the range of the blob');
    blob = whole.slice(start, end, whole.type);
    fields.push('content-range', `bytes ${start}-${end - 1}/${whole.size}`);
  }
  return {
    status: range === undefined ? 200 : 206,
    statusText: range === undefined ? 'OK' : 'Partial Content',
    headers: HeaderList.fromPairs(['content-length', `${blob.size}`, ...fields]),
    body: new Body(blobContent(blob)),
  };
}

export function fetchLocally(request: RequestState): LocalResponse {
  const { protocol } = request.url;
  if (protocol === 'data:') return readDataUrl(withoutFragment(request.url));
  if (protocol === 'blob:') return readBlobUrl(request);
  throw new Error(protocol === 'file:' ? 'the file: scheme is not supported' : 'unknown scheme');
}
