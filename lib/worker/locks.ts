// Web Locks, as `navigator.locks` and `worker_threads.locks`.
import { Claim, kGranted, kIfAvailable, kSteal, kStolen, kWait, listLocks } from 'native:locks';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { webInterface } from '../core/properties.ts';
import { validateAbortSignal, validateFunction } from '../core/validate.ts';
import { type AbortSignal, onAbort } from '../events/abort.ts';
import { DOMException } from '../events/dom-exception.ts';
import { currentFrame, setFrame } from '../loop/context.ts';
import { process } from '../process/process.ts';

type Mode = 'exclusive' | 'shared';
type Holder = (lock: Lock | null) => unknown;

interface LockOptions {
  mode?: Mode;
  ifAvailable?: boolean;
  steal?: boolean;
  signal?: AbortSignal;
}

const kMake = Symbol('make');

export class Lock {
  readonly #name: string;
  readonly #mode: Mode;

  constructor(key: symbol, name: string, mode: Mode) {
    if (key !== kMake) throw ERR_ILLEGAL_CONSTRUCTOR();
    this.#name = name;
    this.#mode = mode;
  }

  get name(): string {
    return this.#name;
  }

  get mode(): Mode {
    return this.#mode;
  }
}

function checkRequest(name: string, { mode = 'exclusive', ifAvailable, steal, signal }: LockOptions): Mode {
  if (mode !== 'exclusive' && mode !== 'shared') throw ERR_INVALID_ARG_VALUE('options.mode', mode);
  validateAbortSignal(signal, 'options.signal');
  signal?.throwIfAborted();
  const problem =
    (name.startsWith('-') && 'Lock name may not start with hyphen') ||
    (steal && ifAvailable && 'ifAvailable and steal are mutually exclusive') ||
    (steal && mode === 'shared' && 'mode: "shared" and steal are mutually exclusive') ||
    (signal && (steal || ifAvailable) && 'signal cannot be used with steal or ifAvailable');
  if (problem) throw new DOMException(problem, 'NotSupportedError');
  return mode;
}

const stolenError = (): Error => new DOMException('The operation was aborted', 'AbortError');

function hold(name: string, options: LockOptions, holder: Holder): Promise<unknown> {
  const mode = checkRequest(name, options);
  const { signal, steal, ifAvailable } = options;
  const { promise, resolve, reject } = Promise.withResolvers<unknown>();
  const frame = currentFrame();
  const claim = new Claim(name, mode === 'shared', steal ? kSteal : ifAvailable ? kIfAvailable : kWait);
  const abandon = (reason: unknown): void => {
    claim.release();
    reject(reason);
  };
  const stopWatching = signal && onAbort(signal, () => abandon(signal.reason));
  claim.onVerdict = (verdict) => {
    stopWatching?.();
    setFrame(frame);
    if (verdict === kStolen) return abandon(stolenError());
    const isGranted = verdict === kGranted;
    const release = (): void => {
      if (!claim.release() && isGranted) throw stolenError();
    };
    new Promise((settle) => settle(holder(isGranted ? new Lock(kMake, name, mode) : null)))
      .finally(release)
      .then(resolve, reject);
  };
  return promise;
}

export class LockManager {
  constructor(key: symbol) {
    if (key !== kMake) throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  async request(name: string, options: LockOptions | Holder | null, holder?: Holder): Promise<unknown> {
    const callback = holder ?? options;
    validateFunction(callback, 'callback');
    return hold(`${name}`, (options === callback ? {} : (options ?? {})) as LockOptions, callback as Holder);
  }

  async query(): Promise<{ held: object[]; pending: object[] }> {
    const all = listLocks();
    const describe = (isHeld: boolean): object[] =>
      all
        .filter((lock) => lock.isHeld === isHeld)
        .map(({ name, isShared, threadId }) => ({
          name,
          mode: isShared ? 'shared' : 'exclusive',
          clientId: `node-${process.pid}-${threadId}`,
        }));
    return { held: describe(true).reverse(), pending: describe(false) };
  }
}

webInterface(Lock);
webInterface(LockManager);

export const locks = new LockManager(kMake);
