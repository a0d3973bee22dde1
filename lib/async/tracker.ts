// Follows every resource, and tells the enabled hooks. It starts when a program first asks for ids or hooks.
import { defer, enqueueMicrotask, exit, kTracking, schedule } from 'native:loop';
import { abort, writeStandard } from 'native:process';
import { hooks as nativeHooks } from 'native:tracking';
import { type Tracker, tracking } from '../loop/context.ts';
import { process } from '../process/process.ts';
import { currentResource, enter, type Identity, identify, identityOf, isInsideResource, leave } from './execution.ts';
import { promiseHooks } from './promise-hooks.ts';

export interface Listener {
  /** What the callbacks get as `this`. */
  owner: object;
  trackPromises: boolean;
  init?: (id: number, type: string, triggerId: number, resource: object) => void;
  before?: (id: number) => void;
  after?: (id: number) => void;
  destroy?: (id: number) => void;
  promiseResolve?: (id: number) => void;
}

// A chain of promises never reaches the check phase, where destroy hooks run as a rule.
const DESTROY_BACKLOG = 16_384;

let listeners: Listener[] = [];
// A change made inside a hook waits here until the outermost hook has returned.
let wanted = listeners;
let hookDepth = 0;
let destroyedIds: number[] = [];
let stopFollowingPromises: (() => void) | undefined;

const collected = new FinalizationRegistry(reportDestroyed);

function failInHook(error: unknown): void {
  if (error instanceof RangeError && error.message === 'Maximum call stack size exceeded') throw error;
  const { stack } = typeof Object(error).stack === 'string' ? (error as Error) : new Error(String(error));
  writeStandard(2, `${stack}\n`);
  if (process.execArgv.includes('--abort-on-uncaught-exception')) abort();
  exit(1);
}

function tell(event: 'before' | 'after' | 'destroy' | 'promiseResolve', id: number): void {
  hookDepth++;
  try {
    for (const listener of listeners) listener[event]?.call(listener.owner, id);
  } catch (error) {
    failInHook(error);
  } finally {
    if (--hookDepth === 0) listeners = wanted;
  }
}

export function announce(resource: object, type: string, { id, triggerId }: Identity): void {
  hookDepth++;
  try {
    for (const listener of listeners) listener.init?.call(listener.owner, id, type, triggerId, resource);
  } catch (error) {
    failInHook(error);
  } finally {
    if (--hookDepth === 0) listeners = wanted;
  }
}

export const hasListener = (event: keyof Listener): boolean => wanted.some((listener) => listener[event]);

function flushDestroyed(): void {
  while (destroyedIds.length > 0) {
    const ids = destroyedIds;
    destroyedIds = [];
    for (const id of ids) tell('destroy', id);
  }
}

function reportDestroyed(identity: Identity): void {
  if (identity.destroyed) return;
  identity.destroyed = true;
  if (!hasListener('destroy')) return;
  const waiting = destroyedIds.push(identity.id);
  if (waiting === 1) defer(flushDestroyed);
  else if (waiting === DESTROY_BACKLOG) enqueueMicrotask(flushDestroyed);
}

export function destroyWhenCollected(resource: object, identity: Identity): void {
  if (hasListener('destroy')) collected.register(resource, identity);
}

/** For a resource that may never be ended, such as a parser or a promise: the collector then destroys it. */
function announceNew(resource: object, type: string, triggerId?: number): void {
  const identity = identify(resource, triggerId);
  announce(resource, type, identity);
  destroyWhenCollected(resource, identity);
}

// A resource from before tracking began gets its id when it is first seen.
const identityFor = (resource: object): Identity => identityOf(resource) ?? identify(resource, 0);

const tracker: Tracker = {
  init: (resource, type, triggerId) => announce(resource, type, identify(resource, triggerId)),
  before(resource) {
    const identity = identityFor(resource);
    enter(resource, identity);
    tell('before', identity.id);
  },
  after(resource) {
    tell('after', identityFor(resource).id);
    leave(resource);
  },
  destroy: (resource) => reportDestroyed(identityFor(resource)),
  run(resource, body) {
    tracker.before(resource);
    try {
      body(resource);
    } finally {
      tracker.destroy(resource);
    }
    tracker.after(resource);
  },
  within(resource, body) {
    enter(resource, identityFor(resource));
    try {
      body();
    } finally {
      leave(resource);
    }
  },
  request(type, owner, done) {
    const resource = {};
    announceNew(resource, type, owner && identityFor(owner).id);
    return (...args) => tracker.run(resource, () => done(...args));
  },
  unwind() {
    while (isInsideResource()) tracker.after(currentResource());
  },
};

function initPromise(promise: Promise<unknown>, parent?: Promise<unknown>): void {
  announceNew(promise, 'PROMISE', parent && (identityOf(parent) ?? identify(parent)).id);
}

function reportSettled(promise: object): void {
  const identity = identityOf(promise);
  if (identity !== undefined) tell('promiseResolve', identity.id);
}

function followPromises(): () => void {
  return promiseHooks.createHook({
    init: initPromise,
    before: tracker.before,
    after: tracker.after,
    settled: hasListener('promiseResolve') ? reportSettled : undefined,
  });
}

function updatePromiseTracking(): void {
  stopFollowingPromises?.();
  stopFollowingPromises = hasListener('trackPromises') ? followPromises() : undefined;
}

export function startTracking(): void {
  if (tracking.tracker !== undefined) return;
  tracking.tracker = tracker;
  schedule[kTracking] = 1;
  const { before, destroy } = tracker;
  // After an uncaught error, `unwind` has left the resource already.
  const after = (resource: object): void => void (currentResource() === resource && tracker.after(resource));
  Object.assign(nativeHooks, { trackInit: announceNew, trackBefore: before, trackAfter: after, trackDestroy: destroy });
}

function setListeners(list: Listener[]): void {
  wanted = list;
  if (hookDepth === 0) listeners = list;
}

export function addListener(listener: Listener): void {
  if (wanted.includes(listener)) return;
  startTracking();
  setListeners([...wanted, listener]);
  updatePromiseTracking();
}

export function removeListener(listener: Listener): void {
  setListeners(wanted.filter((other) => other !== listener));
  // Later, as a promise's callback may be running, and must still be left.
  enqueueMicrotask(updatePromiseTracking);
}
