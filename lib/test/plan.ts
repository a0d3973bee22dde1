// `t.plan()`: how many assertions and subtests a test must make.
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { validateNumber, validateObject, validateUint32 } from '../core/validate.ts';
import { clearTimeout, setTimeout, TIMEOUT_MAX } from '../loop/timers.ts';
import { testFailure } from './failure.ts';

export class Plan {
  readonly #expected: number;
  readonly #wait: boolean | number;
  #seen = 0;
  #onReached: (() => void) | undefined;

  constructor(count: number, options: { wait?: boolean | number } = {}) {
    validateUint32(count, 'count');
    validateObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') validateNumber(wait, 'options.wait', 0, TIMEOUT_MAX);
    else if (typeof wait !== 'boolean') throw ERR_INVALID_ARG_TYPE('options.wait', ['boolean', 'number'], wait);
    this.#expected = count;
    this.#wait = wait;
  }

  count(): void {
    if (++this.#seen === this.#expected) this.#onReached?.();
  }

  async check(): Promise<void> {
    if (this.#seen === this.#expected) return;
    const tally = (): string => `${this.#expected} assertions but received ${this.#seen}`;
    const wait = this.#wait;
    if (wait === false || this.#seen > this.#expected) throw testFailure(`plan expected ${tally()}`, 'testCodeFailure');
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const expire = (): void =>
      reject(
        testFailure(
          `plan timed out after ${wait}ms with ${this.#seen} assertions when expecting ${this.#expected}`,
          'testTimeoutFailure',
        ),
      );
    const timer = wait === true ? undefined : setTimeout(expire, wait);
    this.#onReached = resolve;
    await promise;
    clearTimeout(timer);
  }
}
