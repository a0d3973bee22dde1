// What POSIX and Windows paths have in common. Each function takes the one separator that its text uses.
import { validateObject } from '../core/validate.ts';

export interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  ext: string;
  name: string;
}

const DOT = 0x2e;

/** Resolves `.` and `..`, and drops spare separators, the outer ones too. A rooted path cannot rise above its root. */
export function collapse(path: string, separator: string, isRooted: boolean): string {
  const kept: string[] = [];
  let above = 0;
  for (let start = 0; start < path.length; ) {
    let end = path.indexOf(separator, start);
    if (end < 0) end = path.length;
    const size = end - start;
    if (size > 2 || (size > 0 && (path.charCodeAt(start) !== DOT || path.charCodeAt(end - 1) !== DOT))) {
      kept.push(path.slice(start, end));
    } else if (size === 2 && kept.length > above) {
      kept.pop();
    } else if (size === 2 && !isRooted) {
      above = kept.push('..');
    }
    start = end + 1;
  }
  let result = kept.length > 0 ? kept[0] : '';
  for (let i = 1; i < kept.length; i++) result += separator + kept[i];
  return result;
}

/** Where the last segment ends, before any trailing separators. It is `floor` if there is no segment. */
export function lastEnd(path: string, separator: number, floor: number): number {
  let end = path.length;
  while (end > floor && path.charCodeAt(end - 1) === separator) end--;
  return end;
}

/** Where the segment that ends at `end` starts. */
export function lastStart(path: string, separator: number, floor: number, end: number): number {
  let start = end;
  while (start > floor && path.charCodeAt(start - 1) !== separator) start--;
  return start;
}

export function lastSegment(path: string, separator: number, floor: number): string {
  const end = lastEnd(path, separator, floor);
  return path.slice(lastStart(path, separator, floor, end), end);
}

export function withoutSuffix(base: string, path: string, suffix: string): string {
  if (suffix === path) return '';
  return suffix !== '' && base.length > suffix.length && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

export function extensionOf(path: string, separator: number, floor: number): string {
  const end = lastEnd(path, separator, floor);
  for (let at = end - 1; at > floor; at--) {
    const unit = path.charCodeAt(at);
    if (unit === separator) break;
    if (unit !== DOT) continue;
    const before = path.charCodeAt(at - 1);
    if (before === separator) break;
    const isParent = before === DOT && at === end - 1 && lastStart(path, separator, floor, end) === at - 1;
    return isParent ? '' : path.slice(at, end);
  }
  return '';
}

/** `unified` is `path` with one kind of separator. */
export function splitPath(path: string, unified: string, separator: number, rootSize: number): ParsedPath {
  const end = lastEnd(unified, separator, rootSize);
  const start = lastStart(unified, separator, rootSize, end);
  const root = path.slice(0, rootSize);
  const ext = extensionOf(unified, separator, rootSize);
  const base = path.slice(start, end);
  const dir = start > rootSize ? path.slice(0, start - 1) : root;
  return { root, dir, base, ext, name: path.slice(start, end - ext.length) };
}

export function formatPath(parts: Partial<ParsedPath>, separator: string): string {
  validateObject(parts, 'pathObject');
  const ext = parts.ext ? `${parts.ext[0] === '.' ? '' : '.'}${parts.ext}` : '';
  const base = parts.base || `${parts.name || ''}${ext}`;
  const folder = parts.dir || parts.root;
  if (!folder) return base;
  return folder === parts.root ? `${folder}${base}` : `${folder}${separator}${base}`;
}
