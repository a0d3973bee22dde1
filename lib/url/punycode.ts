// Punycode, after RFC 3492.

const BASE = 36;
const FIRST_NON_ASCII = 128;
const FIRST_BIAS = 72;
const LIMIT = 2 ** 31 - 1;
const DIGITS = 'abcdefghijklmnopqrstuvwxyz0123456789';

const overflow = (): RangeError => new RangeError('Overflow: input needs wider integers to process');

/** A digit below this one is the last of its number. */
const threshold = (place: number, bias: number): number => Math.min(Math.max(BASE * (place + 1) - bias, 1), 26);

function nextBias(delta: number, count: number, isFirst: boolean): number {
  let scaled = Math.floor(delta / (isFirst ? 700 : 2));
  scaled += Math.floor(scaled / count);
  let places = 0;
  for (; scaled > 455; places++) scaled = Math.floor(scaled / (BASE - 1));
  return BASE * places + Math.floor((BASE * scaled) / (scaled + 38));
}

function writeNumber(value: number, bias: number, place = 0): string {
  const least = threshold(place, bias);
  if (value < least) return DIGITS[value];
  const radix = BASE - least;
  return DIGITS[least + ((value - least) % radix)] + writeNumber(Math.floor((value - least) / radix), bias, place + 1);
}

/** The value, and where it ends. */
function readNumber(text: string, start: number, bias: number): [number, number] {
  let value = 0;
  for (let at = start, weight = 1; ; at++) {
    const digit = /[a-z\d]/i.test(text.charAt(at)) ? DIGITS.indexOf(text[at].toLowerCase()) : -1;
    if (digit < 0) throw new RangeError('Invalid input');
    value += digit * weight;
    const least = threshold(at - start, bias);
    if (value > LIMIT) throw overflow();
    if (digit < least) return [value, at + 1];
    weight *= BASE - least;
  }
}

export const ucs2 = {
  decode: (text: string): number[] => Array.from(text, (character) => character.codePointAt(0) as number),
  encode: (points: number[]): string => points.map((point) => String.fromCodePoint(point)).join(''),
};

export function encode(text: string): string {
  const points = ucs2.decode(text);
  const ascii = ucs2.encode(points.filter((point) => point < FIRST_NON_ASCII));
  const others = [...new Set(points)].filter((point) => point >= FIRST_NON_ASCII).sort((a, b) => a - b);
  let output = ascii && `${ascii}-`;
  let count = ascii.length;
  let bias = FIRST_BIAS;
  let previous = { point: FIRST_NON_ASCII, position: 0 };
  for (const point of others) {
    let position = 0;
    for (const each of points) {
      if (each === point) {
        const delta = (point - previous.point) * (count + 1) + position - previous.position;
        if (delta > LIMIT) throw overflow();
        output += writeNumber(delta, bias);
        bias = nextBias(delta, count + 1, count++ === ascii.length);
        previous = { point, position: position + 1 };
      }
      if (each <= point) position++;
    }
  }
  return output;
}

export function decode(text: string): string {
  const dash = Math.max(text.lastIndexOf('-'), 0);
  const points = ucs2.decode(text.slice(0, dash));
  if (points.some((point) => point >= FIRST_NON_ASCII))
    throw new RangeError('Illegal input >= 0x80 (not a basic code point)');
  let point = FIRST_NON_ASCII;
  let position = 0;
  let bias = FIRST_BIAS;
  for (let at = dash > 0 ? dash + 1 : 0; at < text.length; ) {
    const [delta, end] = readNumber(text, at, bias);
    const slots = points.length + 1;
    bias = nextBias(delta, slots, position === 0);
    point += Math.floor((position + delta) / slots);
    position = (position + delta) % slots;
    if (point > LIMIT) throw overflow();
    points.splice(position++, 0, point);
    at = end;
  }
  return ucs2.encode(points);
}

/** Of an email address, only the domain is converted. */
function mapLabels(address: string, convert: (label: string) => string): string {
  const domainStart = address.indexOf('@') + 1;
  return (
    address.slice(0, domainStart) +
    address
      .slice(domainStart)
      .split(/[.\u3002\uff0e\uff61]/)
      .map(convert)
      .join('.')
  );
}

export function toASCII(domain: string): string {
  return mapLabels(domain, (label) => (/\P{ASCII}/u.test(label) ? `xn--${encode(label)}` : label));
}

export function toUnicode(domain: string): string {
  return mapLabels(domain, (label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label));
}
