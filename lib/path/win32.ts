import { validateString } from '../core/validate.ts';
import { process } from '../process/process.ts';
import { matchesGlob as matchesPosixGlob } from './posix.ts';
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

export const sep = '\\';
export const delimiter = ';';

const BACKSLASH = 0x5c;
const DRIVE = /^[a-z]:/i;
const SHARE = /^\\\\([^\\]+)\\+([^\\]+)/;
const RESERVED_DEVICE = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9\xb9\xb2\xb3]):/i;

const unify = (path: string): string => path.replaceAll('/', '\\');
const driveSize = (path: string): number => (DRIVE.test(path) ? 2 : 0);

interface Split {
  /** A drive, a share, a namespace such as `\\?`, or nothing. */
  volume: string;
  isRooted: boolean;
  rest: string;
}

function splitVolume(path: string): Split {
  const share = SHARE.exec(path);
  if (share === null) {
    const size = driveSize(path);
    return { volume: path.slice(0, size), isRooted: path[size] === '\\', rest: path.slice(size) };
  }
  const [whole, server, name] = share;
  if (server === '.' || server === '?') return { volume: path.slice(0, 3), isRooted: true, rest: path.slice(3) };
  return { volume: `\\\\${server}\\${name}`, isRooted: true, rest: path.slice(whole.length) };
}

function rootSize(unified: string): number {
  const size = SHARE.exec(unified)?.[0].length ?? driveSize(unified);
  return unified[size] === '\\' ? size + 1 : size;
}

/** Each drive has a working folder of its own. */
function workingFolder(volume: string): string {
  if (volume === '') return process.cwd();
  const folder = process.env[`=${volume}`] || process.cwd();
  return folder[2] === '\\' && folder.slice(0, 2).toLowerCase() !== volume.toLowerCase() ? `${volume}\\` : folder;
}

export function resolve(...paths: string[]): string {
  let volume = '';
  let isRooted = false;
  let rest = '';
  for (let i = paths.length - 1; i >= -1 && !(isRooted && volume !== ''); i--) {
    const path = i < 0 ? workingFolder(volume) : paths[i];
    validateString(path, `paths[${i}]`);
    const part = splitVolume(unify(path));
    if (part.volume !== '' && volume !== '' && part.volume.toLowerCase() !== volume.toLowerCase()) continue;
    volume ||= part.volume;
    if (isRooted) continue;
    rest = `${part.rest}\\${rest}`;
    isRooted = part.isRooted;
  }
  return `${volume}${isRooted ? '\\' : ''}${collapse(rest, '\\', isRooted)}` || '.';
}

export function normalize(path: string): string {
  validateString(path, 'path');
  const unified = unify(path);
  let { volume, isRooted, rest } = splitVolume(unified);
  const isNamespace = volume.length === 3;
  const device = volume === '' || isNamespace ? RESERVED_DEVICE.exec(rest.slice(isNamespace ? 1 : 0))?.[0] : undefined;
  if (device !== undefined) {
    volume = `${isNamespace ? volume : '.'}\\${device}`;
    rest = rest.slice(rest.indexOf(':') + 1);
  }
  let body = collapse(rest, '\\', isRooted) || (isRooted ? '' : '.');
  if (body !== '' && unified.endsWith('\\')) body += '\\';
  // What was a relative path must not come to look like a drive.
  if (volume === '' && !isRooted && (DRIVE.test(body) || /:(?:\\|$)/.test(unified))) return `.\\${body}`;
  return `${volume}${isRooted ? '\\' : ''}${body}`;
}

export function isAbsolute(path: string): boolean {
  validateString(path, 'path');
  return /^(?:[a-z]:)?[\\/]/i.test(path);
}

export function join(...paths: string[]): string {
  for (const path of paths) validateString(path, 'path');
  const parts = paths.filter(Boolean).map(unify);
  let whole = parts.join('\\');
  // Only a first part that looks like a share may make one.
  if (!/^\\\\[^\\]/.test(parts[0] ?? '')) whole = whole.replace(/^\\+/, '\\');
  return whole.split('\\').some((segment) => RESERVED_DEVICE.test(segment)) ? whole : normalize(whole);
}

export function relative(from: string, to: string): string {
  validateString(from, 'from');
  validateString(to, 'to');
  const destination = resolve(to);
  const source = resolve(from).split('\\').filter(Boolean);
  const target = destination.split('\\').filter(Boolean);
  let shared = 0;
  while (shared < source.length && source[shared].toLowerCase() === target[shared]?.toLowerCase()) shared++;
  if (shared === 0 && source.length > 0 && target.length > 0) return destination;
  return [...source.slice(shared).fill('..'), ...target.slice(shared)].join('\\');
}

export function toNamespacedPath<T>(path: T): T | string {
  if (typeof path !== 'string' || path === '') return path;
  const full = resolve(path);
  if (full.length <= 2) return path;
  if (/^\\\\[^?.]/.test(full)) return `\\\\?\\UNC${full.slice(1)}`;
  return /^[a-z]:\\/i.test(full) ? `\\\\?\\${full}` : full;
}

export function dirname(path: string): string {
  validateString(path, 'path');
  const unified = unify(path);
  const floor = rootSize(unified);
  const start = lastStart(unified, BACKSLASH, floor, lastEnd(unified, BACKSLASH, floor));
  return path.slice(0, start === floor ? floor : start - 1) || '.';
}

export function basename(path: string, suffix?: string): string {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  validateString(path, 'path');
  const base = lastSegment(unify(path), BACKSLASH, driveSize(path));
  return suffix === undefined ? base : withoutSuffix(base, path, suffix);
}

export function extname(path: string): string {
  validateString(path, 'path');
  return extensionOf(unify(path), BACKSLASH, driveSize(path));
}

export function format(pathObject: Partial<ParsedPath>): string {
  return formatPath(pathObject, '\\');
}

export function parse(path: string): ParsedPath {
  validateString(path, 'path');
  const unified = unify(path);
  return splitPath(path, unified, BACKSLASH, rootSize(unified));
}

export function matchesGlob(path: string, pattern: string): boolean {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  return matchesPosixGlob(path.replaceAll('\\', '/'), pattern.replaceAll('\\', '/'));
}
