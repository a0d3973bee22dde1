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

// Replaced on each change, so that a hook may enable or disable others while they are being called.
let listeners: Listener[] = [];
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
  try {
    for (const listener of listeners) listener[event]?.call(listener.owner, id);
  } catch (error) {
    failInHook(error);
  }
}

export function announce(resource: object, type: string, { id, triggerId }: Identity): void {
  try {
    for (const listener of listeners) listener.init?.call(listener.owner, id, type, triggerId, resource);
  } catch (error) {
    failInHook(error);
  }
}

export const hasListener = (event: keyof Listener): boolean => listeners.some((listener) => listener[event]);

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
    body();
    leave(resource);
  },
  unwind() {
    while (isInsideResource()) tracker.after(currentResource());
  },
};

function initPromise(promise: Promise<unknown>, parent?: Promise<unknown>): void {
  const identity = identify(promise, parent && (identityOf(parent) ?? identify(parent)).id);
  announce(promise, 'PROMISE', identity);
  destroyWhenCollected(promise, identity);
}

const ifKnown = (act: (promise: object, id: number) => void) => (promise: object) => {
  const identity = identityOf(promise);
  if (identity !== undefined) act(promise, identity.id);
};

function followPromises(): () => void {
  return promiseHooks.createHook({
    init: initPromise,
    before: ifKnown(tracker.before),
    after: ifKnown(tracker.after),
    settled: hasListener('promiseResolve') ? ifKnown((_, id) => tell('promiseResolve', id)) : undefined,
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
  const { init, before, after, destroy } = tracker;
  Object.assign(nativeHooks, { trackInit: init, trackBefore: before, trackAfter: after, trackDestroy: destroy });
}

export function addListener(listener: Listener): void {
  if (listeners.includes(listener)) return;
  startTracking();
  listeners = [...listeners, listener];
  updatePromiseTracking();
}

export function removeListener(listener: Listener): void {
  listeners = listeners.filter((other) => other !== listener);
  // Later, as a promise's callback may be running, and must still be left.
  enqueueMicrotask(updatePromiseTracking);
}
