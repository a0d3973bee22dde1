import { load } from 'eddy:library';
import { validateString } from '../core/validate.ts';
import { process } from '../process/process.ts';
import {
  collapse,
  extensionOf,
  formatPath,
  lastEnd,
  lastSegment,
  lastStart,
  type ParsedPath,
  splitPath,
  withoutSuffix,
} from './segments.ts';

export const sep = '/';
export const delimiter = ':';

const SLASH = 0x2f;
/** Most paths have no empty, `.` or `..` segment, and one match shows that sooner than a walk does. */
const UNTIDY = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;

const isRooted = (path: string): boolean => path.length > 0 && path.charCodeAt(0) === SLASH;

function tidy(path: string, keepsLastSlash: boolean): string {
  if (path.length === 0) return '.';
  const hasLastSlash = path.charCodeAt(path.length - 1) === SLASH;
  if (!UNTIDY.test(path)) return hasLastSlash && !keepsLastSlash && path.length > 1 ? path.slice(0, -1) : path;
  const rooted = isRooted(path);
  const body = collapse(path, '/', rooted);
  const tail = hasLastSlash && keepsLastSlash ? '/' : '';
  if (body === '') return rooted ? '/' : `.${tail}`;
  return rooted ? `/${body}${tail}` : body + tail;
}

export function resolve(...paths: string[]): string {
  let whole = '';
  for (let i = paths.length - 1; i >= -1; i--) {
    const path = i < 0 ? process.cwd() : paths[i];
    if (typeof path !== 'string') validateString(path, `paths[${i}]`);
    if (path === '') continue;
    whole = whole === '' ? path : `${path}/${whole}`;
    if (isRooted(path)) break;
  }
  return tidy(whole, false);
}

export function normalize(path: string): string {
  validateString(path, 'path');
  return tidy(path, true);
}

export function isAbsolute(path: string): boolean {
  validateString(path, 'path');
  return isRooted(path);
}

export function join(...paths: string[]): string {
  let whole = '';
  for (let i = 0; i < paths.length; i++) {
    const path = paths[i];
    validateString(path, 'path');
    if (path !== '') whole = whole === '' ? path : `${whole}/${path}`;
  }
  return tidy(whole, true);
}

const asFolder = (path: string): string => (path === '/' ? path : `${path}/`);

export function relative(from: string, to: string): string {
  validateString(from, 'from');
  validateString(to, 'to');
  const source = asFolder(resolve(from));
  const target = asFolder(resolve(to));
  let shared = 0;
  for (let i = 0; i < source.length && i < target.length && source.charCodeAt(i) === target.charCodeAt(i); i++) {
    if (source.charCodeAt(i) === SLASH) shared = i + 1;
  }
  let way = '';
  for (let i = shared; i < source.length; i++) if (source.charCodeAt(i) === SLASH) way += '../';
  return shared === target.length ? way.slice(0, -1) : way + target.slice(shared, -1);
}

export function toNamespacedPath<T>(path: T): T {
  return path;
}

export function dirname(path: string): string {
  validateString(path, 'path');
  const floor = isRooted(path) ? 1 : 0;
  const start = lastStart(path, SLASH, floor, lastEnd(path, SLASH, floor));
  if (start === floor) return floor === 1 ? '/' : '.';
  return floor === 1 && start === 2 ? '//' : path.slice(0, start - 1);
}

export function basename(path: string, suffix?: string): string {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  validateString(path, 'path');
  const base = lastSegment(path, SLASH, 0);
  return suffix === undefined ? base : withoutSuffix(base, path, suffix);
}

export function extname(path: string): string {
  validateString(path, 'path');
  return extensionOf(path, SLASH, 0);
}

export function format(pathObject: Partial<ParsedPath>): string {
  return formatPath(pathObject, '/');
}

export function parse(path: string): ParsedPath {
  validateString(path, 'path');
  return splitPath(path, path, SLASH, isRooted(path) ? 1 : 0);
}

export function matchesGlob(path: string, pattern: string): boolean {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  return load('path/glob').matchesGlob(path, pattern);
}
