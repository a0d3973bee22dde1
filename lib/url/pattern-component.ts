// The pattern of one part of a URL: parsed, compiled to a regular expression, and written back in its normal form.
import { type Token, tokenize } from './pattern-tokens.ts';

/** A wildcard stops at the delimiter, and an optional group takes the prefix before it along. */
export interface Syntax {
  delimiter: string;
  prefix: string;
}

/** Fixed text if it has no name. */
interface Part {
  name: string;
  value: string;
  modifier: string;
  prefix: string;
  suffix: string;
}

const ANYTHING = '.*';

const escapeRegExp = (text: string): string => text.replace(/[.+*?^${}()[\]|/\\]/g, '\\$&');
export const escapePattern = (text: string): string => text.replace(/[+*?:{}()\\]/g, '\\$&');
const startsLikeName = (text: string): boolean => /^(?:[$\p{ID_Continue}]|\u200c|\u200d)/u.test(text);
const hasOwnName = (part: Part): boolean => /^\D/.test(part.name);
const oneSegment = ({ delimiter }: Syntax): string => `[^${escapeRegExp(delimiter)}]+?`;

function parse(text: string, syntax: Syntax, encode: (text: string) => string): Part[] {
  const tokens = tokenize(text);
  const parts: Part[] = [];
  let at = 0;
  let fixed = '';
  let unnamed = 0;
  const take = (kind: Token['kind']): string | undefined => (tokens[at].kind === kind ? tokens[at++].value : undefined);
  const expect = (kind: Token['kind']): void => {
    if (take(kind) === undefined) throw new TypeError(`Unexpected character at ${tokens[at].index} of "${text}"`);
  };
  const takeText = (): string => {
    let taken = '';
    while (tokens[at].kind === 'char' || tokens[at].kind === 'escaped') taken += tokens[at++].value;
    return taken;
  };
  const takeGroup = (): [name?: string, value?: string] => {
    const name = take('name');
    return [name, take('regexp') ?? (name === undefined ? take('*') && ANYTHING : oneSegment(syntax))];
  };
  const addFixed = (value: string, modifier: string): void => {
    if (value !== '') parts.push({ name: '', value: encode(value), modifier, prefix: '', suffix: '' });
  };
  const add = (prefix: string, [given, value]: [string?, string?], suffix: string): void => {
    const modifier = take('?') ?? take('*') ?? '';
    if (value === undefined && modifier === '') {
      fixed += prefix;
      return;
    }
    addFixed(fixed, '');
    fixed = '';
    if (value === undefined) return void addFixed(prefix, modifier);
    const name = given ?? `${unnamed++}`;
    if (parts.some((part) => part.name === name)) throw new TypeError(`The group "${name}" is named twice`);
    parts.push({ name, value, modifier, prefix: prefix && encode(prefix), suffix: suffix && encode(suffix) });
  };
  while (take('end') === undefined) {
    const character = take('char');
    const group = takeGroup();
    const isPrefix = group[1] !== undefined && character === syntax.prefix;
    if (!isPrefix) fixed += character ?? '';
    if (group[1] !== undefined) {
      add(isPrefix ? character : '', group, '');
    } else if (character === undefined && tokens[at].kind === 'escaped') {
      fixed += take('escaped');
    } else if (character === undefined) {
      expect('{');
      const inside = [takeText(), takeGroup(), takeText()] as const;
      expect('}');
      add(...inside);
    }
  }
  addFixed(fixed, '');
  return parts;
}

function toSource({ name, value, modifier, ...ends }: Part): string {
  if (name === '') return modifier === '' ? escapeRegExp(value) : `(?:${escapeRegExp(value)})${modifier}`;
  const [prefix, suffix] = [escapeRegExp(ends.prefix), escapeRegExp(ends.suffix)];
  const repeats = modifier === '*' || modifier === '+';
  if (prefix + suffix === '') return repeats ? `((?:${value})${modifier})` : `(${value})${modifier}`;
  if (!repeats) return `(?:${prefix}(${value})${suffix})${modifier}`;
  return `(?:${prefix}((?:${value})(?:${suffix}${prefix}(?:${value}))*)${suffix})${modifier === '*' ? '?' : ''}`;
}

/** Whether, written without braces, the group would run into its neighbours. */
function needsBraces(part: Part, previous: Part | undefined, next: Part | undefined, syntax: Syntax): boolean {
  if (part.suffix !== '' || (part.prefix !== '' && part.prefix !== syntax.prefix)) return true;
  const isBareName = hasOwnName(part) && part.value === oneSegment(syntax) && part.modifier === '';
  if (isBareName && next !== undefined && next.prefix + next.suffix === '') {
    if (next.name === '' ? startsLikeName(next.value) : !hasOwnName(next)) return true;
  }
  return part.prefix === '' && previous?.name === '' && previous.value.at(-1) === syntax.prefix;
}

function toPattern(part: Part, previous: Part | undefined, next: Part | undefined, syntax: Syntax): string {
  const { name, value, modifier, prefix, suffix } = part;
  if (name === '') return modifier === '' ? escapePattern(value) : `{${escapePattern(value)}}${modifier}`;
  const braces = needsBraces(part, previous, next, syntax);
  let group = `(${value})`;
  if (hasOwnName(part)) {
    group = `:${name}${value !== oneSegment(syntax) ? group : startsLikeName(suffix) ? '\\' : ''}`;
  } else if (value === ANYTHING && (!previous?.name || previous.modifier !== '' || braces || prefix !== '')) {
    group = '*';
  }
  const whole = escapePattern(prefix) + group + escapePattern(suffix);
  return (braces ? `{${whole}}` : whole) + modifier;
}

export class Component {
  readonly pattern: string;
  readonly hasRegExpGroups: boolean;
  readonly #names: string[];
  readonly #matcher: RegExp;

  constructor(text: string, syntax: Syntax, encode: (text: string) => string, ignoresCase: boolean) {
    const parts = parse(text, syntax, encode);
    const groups = parts.filter(({ name }) => name !== '');
    this.pattern = parts.map((part, i) => toPattern(part, parts[i - 1], parts[i + 1], syntax)).join('');
    this.hasRegExpGroups = groups.some(({ value }) => value !== ANYTHING && value !== oneSegment(syntax));
    this.#names = groups.map(({ name }) => name);
    this.#matcher = new RegExp(`^${parts.map(toSource).join('')}$`, ignoresCase ? 'vi' : 'v');
  }

  test(input: string): boolean {
    return this.#matcher.test(input);
  }

  exec(input: string): { groups: Record<string, string | undefined>; input: string } {
    const match = this.#matcher.exec(input);
    const groups = Object.fromEntries(this.#names.map((name, i) => [name, match?.[i + 1]]));
    return { groups: Object.setPrototypeOf(groups, null), input };
  }
}
