import { type Printer, plural, type Stylize } from './options.ts';

const SHORTEST_SPLIT_STRING = 16;
const NEEDS_CARE = /[^ -&(-[\]-~\xa0-\ud7ff\ue000-\uffff]/;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\\']/gu;
const SHORT_ESCAPES: Record<string, string | undefined> = {
  '\b': '\\b',
  '\t': '\\t',
  '\n': '\\n',
  '\f': '\\f',
  '\r': '\\r',
  '\\': '\\\\',
  "'": "\\'",
};

function escapeCharacter(character: string): string {
  const hex = character.charCodeAt(0).toString(16);
  return SHORT_ESCAPES[character] ?? (hex.length > 2 ? `\\u${hex}` : `\\x${hex.toUpperCase().padStart(2, '0')}`);
}

export function escapeText(text: string): string {
  return text.replace(UNPRINTABLE, escapeCharacter);
}

/** A string literal, in whichever quotes spare it escapes. */
export function quote(text: string): string {
  if (!NEEDS_CARE.test(text)) return `'${text}'`;
  const suitsBackticks = (): boolean => !text.includes('`') && !text.includes('${');
  if (!text.includes("'") || (text.includes('"') && !suitsBackticks())) return `'${escapeText(text)}'`;
  const mark = text.includes('"') ? '`' : '"';
  return mark + text.split("'").map(escapeText).join("'") + mark;
}

function groupDigits(text: string): string {
  if (text.includes('e') || !/\d/.test(text)) return text;
  const [whole, fraction] = text.split('.');
  const sign = whole[0] === '-' ? 1 : 0;
  const lead = sign + ((whole.length - sign) % 3 || 3);
  const grouped = whole.slice(0, lead) + whole.slice(lead).replace(/.../g, '_$&');
  return fraction === undefined ? grouped : `${grouped}.${fraction.replace(/...(?=.)/g, '$&_')}`;
}

export function numberText(value: number | bigint, withSeparators: boolean): string {
  const text = Object.is(value, -0) ? '-0' : `${value}`;
  return (withSeparators ? groupDigits(text) : text) + (typeof value === 'bigint' ? 'n' : '');
}

function stringText({ settings, margin }: Printer, whole: string, style: Stylize): string {
  const limit = settings.maxStringLength ?? Number.POSITIVE_INFINITY;
  const text = whole.length > limit ? whole.slice(0, limit) : whole;
  const rest = whole.length > limit ? `... ${plural(whole.length - limit, 'more character')}` : '';
  const room = Math.max(SHORTEST_SPLIT_STRING, settings.breakLength - margin - 4);
  if (settings.compact === true || text.length <= room) return style(quote(text), 'string') + rest;
  const lines = text.split(/(?<=\n)/).map((line) => style(quote(line), 'string'));
  return lines.join(` +\n${' '.repeat(margin + 2)}`) + rest;
}

export function primitiveText(printer: Printer, value: unknown, style: Stylize): string {
  if (typeof value === 'string') return stringText(printer, value, style);
  if (typeof value === 'number' || typeof value === 'bigint') {
    return style(numberText(value, printer.settings.numericSeparator), typeof value);
  }
  return style(String(value), value === null ? 'null' : typeof value);
}
