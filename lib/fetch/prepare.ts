// From a request as the program made it to the one that is sent.
import { load } from 'eddy:library';
import { invalidArgument, lengthMismatch, notSupported } from './errors.ts';
import { DEFAULT_SETTINGS, type RequestState } from './request.ts';
import type { WireRequest } from './wire.ts';

/** The ports of other protocols, which the Fetch standard refuses to speak HTTP to. */
const BAD_PORTS = new Set(
  `0 1 7 9 11 13 15 17 19 20 21 22 23 25 37 42 43 53 69 77 79 87 95 101 102 103 104 109 110 111 113 115 117 119 123 135
  137 139 143 161 179 389 427 465 512 513 514 515 526 530 531 532 540 548 554 556 563 587 601 636 989 990 993 995 1719
  1720 1723 2049 3659 4045 4190 5060 5061 6000 6566 6665 6666 6667 6668 6669 6679 6697 10080`.split(/\s+/),
);

const EXPECT_A_BODY = new Set(['POST', 'PUT', 'PATCH', 'QUERY', 'PROPFIND', 'PROPPATCH']);

/** The program's own fields, less those that the connection decides. */
function ownFields({ headers }: RequestState): string[] {
  const given = headers.pairs();
  const kept: string[] = [];
  for (let i = 0; i < given.length; i += 2) {
    const key = given[i].toLowerCase();
    if (key === 'transfer-encoding' || key === 'keep-alive' || key === 'upgrade')
      throw invalidArgument(`invalid ${key} header`);
    if (key === 'expect') throw notSupported('expect header not supported');
    // biome-ignore lint/suspicious/noControlCharactersInRegex: Headers allows these, and HTTP does not.
    if (/[\x01-\x08\x0b-\x1f\x7f]/.test(given[i + 1])) throw invalidArgument(`invalid ${given[i]} header`);
    if (key !== 'host' && key !== 'connection' && key !== 'content-length' && key !== 'sec-fetch-mode')
      kept.push(given[i], given[i + 1]);
  }
  return kept;
}

function addCacheFields(request: RequestState, add: (name: string, value: string) => void): void {
  const { headers, settings } = request;
  const isConditional = ['if-modified-since', 'if-none-match', 'if-unmodified-since', 'if-match', 'if-range'].some(
    (key) => headers.get(key) !== undefined,
  );
  if (settings.cache === 'no-cache') {
    add('cache-control', 'max-age=0');
  } else if (
    settings.cache === 'no-store' ||
    settings.cache === 'reload' ||
    (settings.cache === 'default' && isConditional)
  ) {
    add('pragma', 'no-cache');
    add('cache-control', 'no-cache');
  }
}

function lengthOf({ headers, body, method }: RequestState): number | undefined {
  const actual = body === null ? 0 : body.length;
  const declared = headers.get('content-length');
  if (body === null) return EXPECT_A_BODY.has(method) ? 0 : undefined;
  if (declared === undefined) return actual;
  if (!/^\d{1,15}$/.test(declared)) throw invalidArgument('invalid content-length header');
  if (actual !== undefined && actual !== Number(declared)) throw lengthMismatch();
  return Number(declared);
}

export function prepare(request: RequestState, upgrade?: string): WireRequest {
  const { url, method, headers, settings } = request;
  if (BAD_PORTS.has(url.port)) throw new Error('bad port');
  const fields = ownFields(request);
  const add = (name: string, value: string): void => {
    if (headers.get(name) === undefined) fields.push(name, value);
  };
  add('accept', '*/*');
  add('accept-language', '*');
  if (settings.referrer !== DEFAULT_SETTINGS.referrer) {
    const referrer = load('fetch/referrer').referrerFor(settings, url);
    if (referrer !== undefined) add('referer', referrer);
  }
  fields.push('sec-fetch-mode', upgrade ?? settings.mode);
  add('user-agent', 'node');
  if (settings !== DEFAULT_SETTINGS || !headers.isEmpty) addCacheFields(request, add);
  // A range of a compressed body could not be decoded.
  if (headers.get('range') !== undefined) add('accept-encoding', 'identity');
  else add('accept-encoding', url.protocol === 'https:' ? 'br, gzip, deflate, zstd' : 'gzip, deflate');
  return {
    method,
    url,
    headers: fields,
    length: lengthOf(request),
    body: request.body?.toPayload(),
    closesConnection: method === 'HEAD' || headers.get('connection')?.toLowerCase() === 'close',
    upgrade,
  };
}
