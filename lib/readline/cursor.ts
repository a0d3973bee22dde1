// The escape sequences that move a terminal's cursor and clear its screen.
import { defineError, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateFunction, validateInteger } from '../core/validate.ts';
import { nextTick } from '../loop/ticks.ts';

type Done = (error?: Error | null) => void;

export interface Screen {
  write(text: string, done?: Done): boolean;
}

const ERR_INVALID_CURSOR_POS = defineError(
  'ERR_INVALID_CURSOR_POS',
  TypeError,
  'Cannot set cursor row without setting its column',
);

const CLEAR_DOWN = '\x1b[0J';

const moveTo = (x: number, y?: number): string =>
  typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`;
const step = (by: number, back: string, forward: string): string =>
  by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forward}` : '';
const moveBy = (dx: number, dy: number): string => step(dx, 'D', 'C') + step(dy, 'A', 'B');
const clearing = (direction: number): string => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`;

function send(screen: Screen | null | undefined, sequence: string, done: Done | undefined): boolean {
  if (done !== undefined) validateFunction(done, 'callback');
  if (screen !== undefined && screen !== null && sequence !== '') return screen.write(sequence, done);
  if (done !== undefined) nextTick(done, null);
  return true;
}

export function cursorTo(screen: Screen | null | undefined, x: number, y?: number | Done, done?: Done): boolean {
  if (typeof y === 'function') return cursorTo(screen, x, undefined, y);
  for (const [name, value] of Object.entries({ x, y }))
    if (Number.isNaN(value)) throw ERR_INVALID_ARG_VALUE(name, value);
  if (screen && typeof x !== 'number' && typeof y === 'number') throw ERR_INVALID_CURSOR_POS();
  return send(screen, typeof x === 'number' ? moveTo(x, y) : '', done);
}

export function moveCursor(screen: Screen | null | undefined, dx: number, dy: number, done?: Done): boolean {
  return send(screen, moveBy(dx, dy), done);
}

export function clearLine(screen: Screen | null | undefined, direction: number, done?: Done): boolean {
  return send(screen, clearing(direction), done);
}

export function clearScreenDown(screen: Screen | null | undefined, done?: Done): boolean {
  return send(screen, CLEAR_DOWN, done);
}

/** Gathers movements, to send them in one write. */
export class Readline {
  readonly #screen: Screen;
  readonly #commitsEach: boolean;
  #pending = '';

  constructor(stream: Screen, options?: { autoCommit?: boolean }) {
    if (typeof stream?.write !== 'function' || Reflect.get(stream, 'writable') !== true) {
      throw ERR_INVALID_ARG_TYPE('stream', 'Writable', stream);
    }
    this.#screen = stream;
    this.#commitsEach = options?.autoCommit ?? false;
    validateBoolean(this.#commitsEach, 'options.autoCommit');
  }

  #add(sequence: string): this {
    if (!this.#commitsEach) this.#pending += sequence;
    else if (sequence !== '') nextTick(() => this.#screen.write(sequence));
    return this;
  }

  cursorTo(x: number, y?: number): this {
    validateInteger(x, 'x');
    if (y !== undefined && y !== null) validateInteger(y, 'y');
    return this.#add(moveTo(x, y));
  }

  moveCursor(dx: number, dy: number): this {
    if (!dx && !dy) return this;
    validateInteger(dx, 'dx');
    validateInteger(dy, 'dy');
    return this.#add(moveBy(dx, dy));
  }

  clearLine(direction: number): this {
    validateInteger(direction, 'dir', -1, 1);
    return this.#add(clearing(direction));
  }

  clearScreenDown(): this {
    return this.#add(CLEAR_DOWN);
  }

  commit(): Promise<unknown> {
    const sequence = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#screen.write(sequence, resolve));
  }

  rollback(): this {
    this.#pending = '';
    return this;
  }
}
