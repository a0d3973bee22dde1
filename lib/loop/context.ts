// Async context: the frame that AsyncLocalStorage reads, and the switch for async_hooks.
//
// The frame rides V8's continuation-preserved data, so promises carry it by themselves. Whatever else
// calls back later takes `currentFrame()` when the work is asked for and restores it for the callback.
import { extras } from 'native:engine';

/** An immutable list with one entry for each storage that has a value. */
export interface Frame {
  readonly storage: object;
  readonly value: unknown;
  readonly rest: Frame | undefined;
}

export const currentFrame = extras.getContinuationPreservedEmbedderData as () => Frame | undefined;
export const setFrame = extras.setContinuationPreservedEmbedderData as (frame: Frame | undefined) => void;

export interface Tracker {
  init(resource: object, type: string, triggerId?: number): void;
  before(resource: object): void;
  after(resource: object): void;
  destroy(resource: object): void;
  /** For a resource with one callback: before, `body`, after and destroy. */
  run<R extends object>(resource: R, body: (resource: R) => void): void;
  /** Runs `body` with `resource` as the current one, and tells no hook. */
  within(resource: object, body: () => void): void;
  /** Announces a request that `owner` makes. It ends with a call of the function returned. */
  request<A extends unknown[]>(type: string, owner: object | undefined, done: (...args: A) => void): typeof done;
  /** After an uncaught error: leaves every resource that was entered. */
  unwind(): void;
}

/** `tracker` stays undefined, and so costs one check, until a program asks for async ids or hooks. */
export const tracking = {
  tracker: undefined as Tracker | undefined,
  inMainScript: false,
  /** For the doctor: told of each new timer, and of each write that finds its stream full. */
  noteTimer: undefined as ((timer: object) => void) | undefined,
  noteOverflow: undefined as ((stream: object, length: number, highWaterMark: number) => void) | undefined,
};

function inFrame<A extends unknown[]>(frame: Frame, callback: (...args: A) => void): typeof callback {
  return (...args) => {
    const outer = currentFrame();
    setFrame(frame);
    callback(...args);
    setFrame(outer);
  };
}

/** For work that native code does with no resource of its own, such as a connect. Call the result in place of `done`. */
export function asRequest<A extends unknown[]>(
  type: string,
  owner: object | undefined,
  done: (...args: A) => void,
): typeof done {
  const frame = currentFrame();
  const finish = tracking.tracker?.request(type, owner, done) ?? done;
  return frame === undefined ? finish : inFrame(frame, finish);
}

/** The resources that `body` makes count as triggered by `owner`. */
export function onBehalfOf(owner: object, body: () => void): void {
  if (tracking.tracker === undefined) body();
  else tracking.tracker.within(owner, body);
}
