// Syntax colours for regular expressions.
import { colors, paint, type StyleCodes } from '../colors.ts';

const DEFAULT_PALETTE = ['green', 'red', 'yellow', 'cyan', 'magenta'];

// Each token's colour lies a fixed number of steps along the palette from that of its enclosing group.
const BRACKET = 1;
const LITERAL = 2;
const WILDCARD = 3;
const OPERATOR = 4;
const OUTSIDE_CLASS: Record<string, number | undefined> = {
  '[': BRACKET,
  '.': WILDCARD,
  ...Object.fromEntries([...'^$|*+?,'].map((operator) => [operator, OPERATOR])),
};

const BRACED_ESCAPE = /(\\[pPu]\{)([^}]*)(\})/y;
const NAMED_REFERENCE = /(\\k<)([^>]*)(>)/y;
const ESCAPE = /\\(?:x..|[pPu]\{|.)/sy;
const GROUP_KIND = /\?(?:[:=!]|<[=!])/y;
const GROUP_NAME = /(\?<)([^>]*)(>)/y;
const REPEAT = /(\{)(\d+)(,?)(\d*)(\})/y;

function currentPalette(): StyleCodes[] {
  const chosen = highlightRegExp.colors?.length > 0 ? highlightRegExp.colors : DEFAULT_PALETTE;
  return chosen.map((name) => colors[name]).filter((codes) => codes !== undefined);
}

export function highlightRegExp(literal: string): string {
  const palette = currentPalette();
  const end = literal.lastIndexOf('/');
  const source = literal.slice(1, end);
  let output = '';
  let at = 0;
  let depth = 0;
  let inClass = false;

  const emit = (text: string, step: number): void => {
    if (text !== '') output += paint(text, palette[(depth + step) % palette.length] ?? palette[0]);
  };
  /** On a match, paints it whole, or each of its groups with its own step. */
  const take = (pattern: RegExp, ...steps: number[]): boolean => {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match === null) return false;
    at = pattern.lastIndex;
    for (const [i, text] of (match.length > 1 ? match.slice(1) : match).entries()) emit(text, steps[i]);
    return true;
  };
  const takeEscape = (): boolean => {
    const edge = inClass ? LITERAL : BRACKET;
    return take(BRACED_ESCAPE, edge, edge + 1, edge) || take(NAMED_REFERENCE, 0, 1, 0) || take(ESCAPE, LITERAL);
  };
  const stepInClass = (character: string): number => {
    if (character === ']') return BRACKET;
    return character === '-' && source[at - 2] !== '[' && source[at] !== ']' ? WILDCARD : LITERAL;
  };

  emit('/', 0);
  while (at < source.length) {
    if (takeEscape() || (!inClass && take(REPEAT, BRACKET, WILDCARD, LITERAL, WILDCARD, BRACKET))) continue;
    const character = source[at++];
    if (inClass) {
      emit(character, stepInClass(character));
      inClass = character !== ']';
    } else if (character === '(') {
      emit(character, BRACKET);
      depth++;
      if (!take(GROUP_KIND, 0)) take(GROUP_NAME, 0, 1, 0);
    } else if (character === ')') {
      emit(character, 0);
      depth--;
    } else {
      inClass = character === '[';
      emit(character, OUTSIDE_CLASS[character] ?? LITERAL);
    }
  }
  depth = 0;
  emit('/', 0);
  emit(literal.slice(end + 1), BRACKET);
  return output;
}
highlightRegExp.colors = [...DEFAULT_PALETTE];
