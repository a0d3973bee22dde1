// The codes of terminal styles, and whether a stream wants them.
import { load } from 'eddy:library';
import { process } from '../process/process.ts';

export type StyleCodes = [on: number, off: number];

export interface MaybeTerminal {
  isTTY?: boolean;
  getColorDepth?(): number;
}

const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const BRIGHT_HUES = ['gray', ...HUES.slice(1).map((hue) => `${hue}Bright`)];
const ALIASES = {
  grey: 'gray',
  blackBright: 'gray',
  bgGrey: 'bgGray',
  bgBlackBright: 'bgGray',
  faint: 'dim',
  crossedout: 'strikethrough',
  strikeThrough: 'strikethrough',
  crossedOut: 'strikethrough',
  conceal: 'hidden',
  swapColors: 'inverse',
  swapcolors: 'inverse',
  doubleUnderline: 'doubleunderline',
};

const asBackground = (hue: string): string => `bg${hue[0].toUpperCase()}${hue.slice(1)}`;
const series = (names: string[], first: number, off: number) =>
  Object.fromEntries(names.map((name, i) => [name, [first + i, off]]));

/** `util.inspect.colors`. */
export const colors: Record<string, StyleCodes | undefined> = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
  ...series(HUES, 30, 39),
  ...series(HUES.map(asBackground), 40, 49),
  framed: [51, 54],
  overlined: [53, 55],
  ...series(BRIGHT_HUES, 90, 39),
  ...series(BRIGHT_HUES.map(asBackground), 100, 49),
});

for (const [alias, name] of Object.entries(ALIASES)) {
  Object.defineProperty(colors, alias, {
    get: () => colors[name],
    set: (codes) => Reflect.set(colors, name, codes),
    configurable: true,
  });
}

export function paint(text: string, codes: StyleCodes | undefined): string {
  return codes === undefined ? text : `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m`;
}

export function wantsColor(stream: MaybeTerminal | undefined): boolean {
  if (process.env.FORCE_COLOR !== undefined) return load('tty/colors').getColorDepth() > 2;
  return Boolean(stream?.isTTY) && (typeof stream?.getColorDepth !== 'function' || stream.getColorDepth() > 2);
}
