// Splits a pattern that is written like a URL into its parts.
import type { Parts } from './pattern-parts.ts';
import { type Token, tokenize } from './pattern-tokens.ts';

/** The tokens, with the separator that each one is, if it is plain and outside braces. */
function scan(text: string): (Token & { mark: string })[] {
  let depth = 0;
  return tokenize(text).map((token, i, tokens) => {
    const { kind, value } = token;
    if (kind === '{') depth++;
    if (kind === '}' && depth > 0) depth--;
    const isModifier = ['name', 'regexp', '}', '*'].includes(tokens[i - 1]?.kind);
    const isPlain = kind === 'char' || kind === 'escaped' || kind === 'invalid' || (kind === '?' && !isModifier);
    return { ...token, mark: depth === 0 && isPlain ? value : '' };
  });
}

export function splitPattern(text: string, isSpecial: (protocol: string) => boolean): Parts {
  const tokens = scan(text);
  const end = tokens.length - 1;
  const parts: Parts = {};
  let at = 0;
  const find = (marks: string, from = at, limit = end): number => {
    let found = from;
    while (found < limit && !(tokens[found].mark && marks.includes(tokens[found].mark))) found++;
    return found;
  };
  const takeUpTo = (stop: number): string => {
    const start = tokens[at].index;
    at = stop;
    return text.slice(start, tokens[stop].index);
  };
  const skip = (mark: string): boolean => tokens[at].mark === mark && ++at > 0;

  let hasPath = tokens[0].mark !== '?' && tokens[0].mark !== '#';
  if (find(':') < end) {
    parts.protocol = takeUpTo(find(':'));
    at++;
    const hasSlashes = tokens[at].mark === '/' && tokens[at + 1].mark === '/';
    const special = isSpecial(parts.protocol);
    Object.assign(parts, { hostname: '', port: '' });
    hasPath = !hasSlashes && !special;
    if (!hasPath) {
      if (hasSlashes) at += 2;
      const stop = find('/?#');
      const userEnd = find('@', at, stop);
      if (userEnd < stop) {
        parts.username = takeUpTo(find(':', at, userEnd));
        if (skip(':')) parts.password = takeUpTo(userEnd);
        at++;
      }
      const bracket = find(']', at, stop);
      parts.hostname = takeUpTo(find(':', bracket < stop ? bracket : at, stop));
      if (skip(':')) parts.port = takeUpTo(stop);
      hasPath = tokens[at].mark === '/';
      if (!hasPath && at < end) parts.pathname = special ? '/' : '';
    }
  }
  if (hasPath) parts.pathname = takeUpTo(find('?#'));
  if (skip('?')) parts.search = takeUpTo(find('#'));
  if (skip('#')) parts.hash = takeUpTo(end);
  if (parts.hash !== undefined && parts.pathname !== undefined) parts.search ??= '';
  return parts;
}
