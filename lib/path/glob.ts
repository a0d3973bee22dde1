// Glob patterns: braces, `*`, `?`, `**`, classes and extended groups. A backslash is a separator, never an escape.

export const GLOBSTAR = Symbol('globstar');

/** What matches one name of a path: the name itself, a pattern, or any number of names. */
export type Segment = string | RegExp | typeof GLOBSTAR;

const MOST_ALTERNATIVES = 100_000;

const POSIX_CLASSES: Record<string, string> = {
  alnum: '\\p{L}\\p{Nl}\\p{Nd}',
  alpha: '\\p{L}\\p{Nl}',
  ascii: '\\p{ASCII}',
  blank: '\\p{Zs}\\t',
  cntrl: '\\p{Cc}',
  digit: '\\p{Nd}',
  graph: '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}',
  lower: '\\p{Ll}',
  print: '\\P{C}',
  punct: '\\p{P}',
  space: '\\s',
  upper: '\\p{Lu}',
  word: '\\p{L}\\p{Nl}\\p{Nd}\\p{Pc}',
  xdigit: '\\p{AHex}',
};

/** Splits what the bracket at `open` encloses. Undefined if it is never closed. */
function readGroup(text: string, open: number, close: string, separator: string) {
  const items: string[] = [];
  for (let at = open + 1, start = at, depth = 0; at < text.length; at++) {
    if (text[at] === text[open]) depth++;
    else if (depth > 0) depth -= text[at] === close ? 1 : 0;
    else if (text[at] === close) return { items: [...items, text.slice(start, at)], end: at + 1 };
    else if (text[at] === separator) {
      items.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return undefined;
}

/** `1..5`, `01..10..2` or `a..e`. */
function expandRange(text: string): string[] | undefined {
  const match = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.(-?\d+))?$/i.exec(text);
  if (match === null) return undefined;
  const isNumeric = match[1] !== undefined;
  const ends = isNumeric ? match.slice(1, 3) : match.slice(3, 5);
  const [first, last] = ends.map((end) => (isNumeric ? Number(end) : end.charCodeAt(0)));
  const width = ends.some((end) => /^-?0\d/.test(end)) ? Math.max(ends[0].length, ends[1].length) : 0;
  const step = (Math.abs(Number(match[5])) || 1) * (last < first ? -1 : 1);
  return Array.from({ length: Math.min((last - first) / step + 1, MOST_ALTERNATIVES) }, (_, index) => {
    const value = first + index * step;
    if (!isNumeric) return String.fromCharCode(value);
    return value < 0 ? `-${`${-value}`.padStart(width - 1, '0')}` : `${value}`.padStart(width, '0');
  });
}

function* expandBraces(pattern: string): Generator<string> {
  for (let open = pattern.indexOf('{'); open >= 0; open = pattern.indexOf('{', open + 1)) {
    const group = pattern[open - 1] === '$' ? undefined : readGroup(pattern, open, '}', ',');
    const choices = group?.items.length === 1 ? expandRange(group.items[0]) : group?.items;
    if (group === undefined || choices === undefined) continue;
    for (const choice of choices) yield* expandBraces(pattern.slice(0, open) + choice + pattern.slice(group.end));
    return;
  }
  yield pattern;
}

const quote = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;

function classSource(negation: string, members: string): string {
  const ranges = members.replace(/\[:(\w+):\]|(.)-(.)|./gsu, (whole, name?: string, low?: string, high?: string) => {
    if (name !== undefined) return Object.hasOwn(POSIX_CLASSES, name) ? POSIX_CLASSES[name] : '';
    if (low === undefined || high === undefined) return quote(whole);
    return low <= high ? `${quote(low)}-${quote(high)}` : '';
  });
  return `[${negation && '^'}${ranges}]`;
}

/** `after` matches the rest of the name, which a negated group has to look at. Wildcards skip a leading dot. */
function toSource(text: string, after: string): string {
  const wild = '(?!^\\.)';
  let source = '';
  for (let at = 0; at < text.length; ) {
    const character = String.fromCodePoint(text.codePointAt(at) as number);
    const group = '?*+@!'.includes(character) && text[at + 1] === '(' ? readGroup(text, at + 1, ')', '|') : undefined;
    if (group !== undefined) {
      const rest = toSource(text.slice(group.end), after);
      const choices = `(?:${group.items.map((item) => toSource(item, rest + after)).join('|')})`;
      if (character === '!') return `${source}(?!${choices}${rest}${after})${wild}.*?${rest}`;
      return source + choices + (character === '@' ? '' : character) + rest;
    }
    const set = character === '[' ? /^\[([!^]?)((?:\[:\w+:\]|.)(?:\[:\w+:\]|[^\]])*)\]/su.exec(text.slice(at)) : null;
    if (set !== null) source += (set[0] === '[.]' ? '' : wild) + classSource(set[1], set[2]);
    else if (character === '*') source += source.endsWith('.*') ? '' : `${wild}.*`;
    else source += character === '?' ? `${wild}.` : quote(character);
    at += set === null ? character.length : set[0].length;
  }
  return source;
}

function compileSegment(text: string): Segment {
  if (text === '**') return GLOBSTAR;
  return /[*?]|\[.+\]|[+@!]\(.*\)/s.test(text) ? new RegExp(`^(?!\\.{0,2}$)${toSource(text, '$')}$`, 'su') : text;
}

/** Drops the steps that lead nowhere. An empty first name stands for the root, and an empty last one for a folder. */
function splitNames(path: string): string[] {
  const names: string[] = [];
  const all = path.split(/\/+/);
  for (const [index, name] of all.entries()) {
    const previous = names.at(-1);
    if (name === '..' && previous && previous !== '.' && previous !== '..' && previous !== '**') names.pop();
    else if (name === '**' && previous === '**') continue;
    else if (name !== '.' || index === 0 || index === all.length - 1) names.push(name);
  }
  return names.length === 0 ? [''] : names;
}

/** One list of segments for each alternative that braces give. */
export function compileGlob(pattern: string): Segment[][] {
  const alternatives = new Set(expandBraces(pattern.replaceAll('\\', '/')).take(MOST_ALTERNATIVES));
  return Array.from(alternatives, (alternative) => splitNames(alternative).map(compileSegment));
}

/** `**` stops at hidden names. */
export function matchesName(segment: Segment, name: string): boolean {
  if (segment === GLOBSTAR) return !name.startsWith('.');
  return typeof segment === 'string' ? segment === name : segment.test(name);
}

function matchesNames(segments: Segment[], names: string[]): boolean {
  // Tracking every position at once keeps several `**` from multiplying the work.
  let positions = new Set([0]);
  for (const [index, name] of names.entries()) {
    if (name === '' && names[index - 1] && positions.has(segments.length)) return true;
    const next = new Set<number>();
    for (const at of positions) {
      if (at === segments.length) continue;
      if (segments[at] === GLOBSTAR) positions.add(at + 1);
      if (!matchesName(segments[at], name)) continue;
      next.add(at + 1);
      if (segments[at] === GLOBSTAR) next.add(at);
    }
    positions = next;
  }
  return positions.has(segments.length);
}

export function globMatcher(pattern: string): (path: string) => boolean {
  const alternatives = compileGlob(pattern);
  return (path) => {
    const names = splitNames(path);
    return alternatives.some((segments) => matchesNames(segments, names));
  };
}

const MOST_CACHED = 256;
const matchers = new Map<string, (path: string) => boolean>();

export function matchesGlob(path: string, pattern: string): boolean {
  const matcher = matchers.get(pattern) ?? globMatcher(pattern);
  if (matchers.size === MOST_CACHED) matchers.clear();
  matchers.set(pattern, matcher);
  return matcher(path);
}
