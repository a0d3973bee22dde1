// Between file: URLs and paths.
import { load } from 'eddy:library';
import { toUnicode } from 'native:url';
import { Buffer } from '../buffer/buffer.ts';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { resolve } from '../path/posix.ts';
import { ERR_INVALID_FILE_URL_HOST, ERR_INVALID_FILE_URL_PATH, ERR_INVALID_URL_SCHEME } from './errors.ts';
import { percentDecodeBytes, percentEncodeAscii } from './percent.ts';
import { isURL, URL } from './url.ts';

type Options = { windows?: boolean } | null;

/** What the URL parser would drop, or read as something other than a name. */
const SPECIAL_IN_PATH = /[\0- "#%?[\\\]^|~]/g;

function fileUrlOf(path: unknown, options: Options | undefined): URL {
  const url = typeof path === 'string' ? new URL(path) : path;
  if (!isURL(url)) throw ERR_INVALID_ARG_TYPE('path', ['string', 'URL'], path);
  if (url.protocol !== 'file:') throw ERR_INVALID_URL_SCHEME('file');
  if (url.hostname !== '' && !options?.windows) throw ERR_INVALID_FILE_URL_HOST();
  return url;
}

const badPath = (input: URL, rule: string): Error => Object.assign(ERR_INVALID_FILE_URL_PATH(rule), { input });

/** `path` is the URL's, decoded and with backslashes. */
function withWindowsRoot(url: URL, path: string, encodeHost: (host: string) => string = String): string {
  if (url.hostname !== '') return `\\\\${encodeHost(toUnicode(url.hostname))}${path}`;
  if (!/^.[a-z]:/i.test(path)) throw badPath(url, 'must be absolute');
  return path.slice(1);
}

export function fileURLToPath(path: string | URL, options: Options | undefined = undefined): string {
  const url = fileUrlOf(path, options);
  const { pathname } = url;
  if (options?.windows) {
    if (/%2f|%5c/i.test(pathname)) throw badPath(url, 'must not include encoded \\ or / characters');
    return withWindowsRoot(url, decodeURIComponent(pathname.replaceAll('/', '\\')));
  }
  if (!pathname.includes('%')) return pathname;
  if (/%2f/i.test(pathname)) throw badPath(url, 'must not include encoded / characters');
  return decodeURIComponent(pathname);
}

/** For a path that need not be UTF-8. */
export function fileURLToPathBuffer(path: string | URL, options: Options | undefined = undefined): Buffer {
  const url = fileUrlOf(path, options);
  if (!options?.windows) return percentDecodeBytes(Buffer.from(url.pathname));
  const bytes = percentDecodeBytes(Buffer.from(url.pathname.replaceAll('/', '\\'))).toString('latin1');
  return Buffer.from(
    withWindowsRoot(url, bytes, (host) => Buffer.from(host).toString('latin1')),
    'latin1',
  );
}

function toFileUrl(path: string, isFolder: boolean): URL {
  const slash = isFolder && !path.endsWith('/') ? '/' : '';
  return new URL(`file://${path.replace(SPECIAL_IN_PATH, percentEncodeAscii)}${slash}`);
}

function windowsPathToUrl(path: string): URL {
  const full = path.startsWith('\\\\') ? path : load('path/win32').resolve(path);
  const plain = full.replace(/^\\\\\?\\UNC\\/, '\\\\').replace(/^\\\\\?\\(?=[a-z]:)/i, '');
  const isFolder = /[\\/]$/.test(path);
  if (!plain.startsWith('\\\\')) return toFileUrl(plain.replaceAll('\\', '/').replace(/^\/?/, '/'), isFolder);
  const serverEnd = plain.indexOf('\\', 2);
  if (serverEnd < 0) throw ERR_INVALID_ARG_VALUE('path', full, 'Missing UNC resource path');
  if (serverEnd === 2) throw ERR_INVALID_ARG_VALUE('path', full, 'Empty UNC servername');
  const { pathname } = toFileUrl(plain.slice(serverEnd).replaceAll('\\', '/'), isFolder);
  return new URL(pathname, `file://${plain.slice(2, serverEnd)}`);
}

export function pathToFileURL(path: string, options: Options | undefined = undefined): URL {
  validateString(path, 'path');
  return options?.windows ? windowsPathToUrl(path) : toFileUrl(resolve(path), path.endsWith('/'));
}

export function toPathIfFileURL<T>(value: T | URL): T | string {
  return isURL(value) ? fileURLToPath(value) : value;
}
