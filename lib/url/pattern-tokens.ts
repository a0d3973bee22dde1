// The tokens of a URL pattern.

export interface Token {
  /** `{`, `}`, `*` and `?` (for `+` too) stand for themselves. */
  kind: '{' | '}' | '*' | '?' | 'regexp' | 'name' | 'char' | 'escaped' | 'invalid' | 'end';
  value: string;
  index: number;
}

const NAME = /:([$_\p{ID_Start}](?:[$\p{ID_Continue}]|\u200c|\u200d)*)/uy;

/** Where the group that opens at `start` ends. It must be ASCII, and capture nothing of its own. */
function groupEnd(text: string, start: number): number | undefined {
  if (text[start + 1] === '?' || text[start + 1] === ')') return undefined;
  for (let at = start + 1, depth = 1; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '(' && text[at + 1] !== '?') break;
    else if (text[at] === '(') depth++;
    else if (text[at] === ')' && --depth === 0) return at + 1;
    if (text[at] > '\x7f') break;
  }
  return undefined;
}

function readToken(text: string, index: number): [Token['kind'], value: string, size: number] {
  const characterAt = (at: number): string => String.fromCodePoint(text.codePointAt(at) as number);
  const first = characterAt(index);
  if (first === '{' || first === '}' || first === '*' || first === '?') return [first, first, 1];
  if (first === '+') return ['?', first, 1];
  if (first === '\\' && index + 1 < text.length)
    return ['escaped', characterAt(index + 1), characterAt(index + 1).length + 1];
  NAME.lastIndex = index;
  const name = NAME.exec(text);
  if (name !== null) return ['name', name[1], name[0].length];
  const end = first === '(' ? groupEnd(text, index) : undefined;
  if (end !== undefined) return ['regexp', text.slice(index + 1, end - 1), end - index];
  return ['\\:('.includes(first) ? 'invalid' : 'char', first, first.length];
}

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let index = 0; index < text.length; ) {
    const [kind, value, size] = readToken(text, index);
    tokens.push({ kind, value, index });
    index += size;
  }
  tokens.push({ kind: 'end', value: '', index: text.length });
  return tokens;
}
