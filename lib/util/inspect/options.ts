export type Stylize = (text: string, style: string) => string;

export interface Settings {
  showHidden: boolean;
  depth: number | null;
  colors: boolean;
  customInspect: boolean;
  showProxy: boolean;
  maxArrayLength: number | null;
  maxStringLength: number | null;
  breakLength: number;
  compact: boolean | number;
  sorted: boolean | ((left: string, right: string) => number);
  getters: boolean | 'get' | 'set';
  numericSeparator: boolean;
}

export type InspectOptions = Partial<Settings> & { stylize?: Stylize };

export const defaults: Settings = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

/** What the parts of `inspect` share while they print one value. */
export interface Printer {
  readonly settings: Settings & { stylize: Stylize };
  /** The column at which the lines of the current value start. */
  readonly margin: number;
  readonly maxItems: number;
  style(text: string, style: string): string;
  /** Prints a part of the current object, `indent` columns further in. */
  child(value: unknown, indent?: number): string;
  property(owner: object, key: PropertyKey, receiver?: object): string;
  element(list: object, index: PropertyKey): string;
  /** The buffer behind a typed array, without the bytes that the array has shown. */
  backingBuffer(buffer: ArrayBufferLike): string;
  /** `[ key, value ]` */
  pair(key: unknown, value: unknown): string;
}

/** Taken at start-up, so that values still print after a test has stubbed it. */
export const enumerableNames = Object.keys;

export const plural = (count: number, noun: string): string => `${count} ${noun}${count > 1 ? 's' : ''}`;
