// The standard speaks of a promise at every step. These make one only where a program can see it.

const RESOLVED = Promise.resolve();

export function ignore(): void {}

/** Runs `task` in a microtask. */
export function soon(task: () => void): void {
  RESOLVED.then(task);
}

/** Waits for what a user's callback returned. */
export function whenSettled(result: unknown, onFulfilled: () => void, onRejected: (reason: unknown) => void): void {
  if (result === undefined) RESOLVED.then(onFulfilled);
  else Promise.resolve(result).then(onFulfilled, onRejected);
}

/** The result of `body` as a promise, whether it returns or throws. */
export function attempt<T>(body: () => T | PromiseLike<T>): Promise<T> {
  try {
    return Promise.resolve(body());
  } catch (error) {
    return Promise.reject(error);
  }
}

const PENDING = 0;
const FULFILLED = 1;
const REJECTED = 2;

/** The promise behind `closed` or `ready`. It is made when asked for, and its rejection counts as handled. */
export class LazyPromise {
  #state = PENDING;
  #reason: (() => unknown) | undefined = undefined;
  #made: PromiseWithResolvers<void> | undefined = undefined;

  get promise(): Promise<void> {
    if (this.#made === undefined) {
      this.#made = Promise.withResolvers();
      this.#apply();
    }
    return this.#made.promise;
  }

  resolve(): void {
    if (this.#state !== PENDING) return;
    this.#state = FULFILLED;
    this.#made?.resolve();
  }

  /** A promise that has settled already is replaced. */
  reject(reason: unknown): void {
    this.rejectWith(() => reason);
  }

  /** For an error that is seldom looked at, and so is not worth its stack trace until then. */
  rejectWith(reason: () => unknown): void {
    this.renew();
    this.#state = REJECTED;
    this.#reason = reason;
    this.#apply();
  }

  renew(): void {
    if (this.#state === PENDING) return;
    this.#state = PENDING;
    this.#made = undefined;
  }

  #apply(): void {
    if (this.#state === FULFILLED) this.#made?.resolve();
    if (this.#state !== REJECTED) return;
    this.#made?.promise.catch(ignore);
    this.#made?.reject(this.#reason?.());
  }
}
