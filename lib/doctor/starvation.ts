// Tells a chain of ticks or promises from one long callback, by listening for a moment while the loop is blocked.
import { promiseHooks } from '../async/promise-hooks.ts';
import { type Tracker, tracking } from '../loop/context.ts';
import { captureStack, type Frame, isProgram } from './places.ts';

export interface Chain {
  queue: 'process.nextTick' | 'queueMicrotask' | 'promise';
  stack: Frame[];
}

const LEAST_STEPS = 10;
const MOST_STACKS = 20;

/** Returns a function that stops listening, and gives the chain if there is one. */
export function listenForChain(): () => Chain | undefined {
  const outer = tracking.tracker;
  const links: Chain[] = [];
  let steps = 0;
  let callbacks = 0;
  const note = (queue: Chain['queue']): void => {
    if (steps > 0 && links.length < MOST_STACKS) links.push({ queue, stack: captureStack() });
  };
  const listener: Tracker = {
    init(resource, type, triggerId) {
      if (type === 'TickObject' || type === 'Microtask')
        note(type === 'Microtask' ? 'queueMicrotask' : 'process.nextTick');
      outer?.init(resource, type, triggerId);
    },
    run(resource, body) {
      if ('_onImmediate' in resource) callbacks++;
      else steps++;
      outer ? outer.run(resource, body) : body(resource);
    },
    before(resource) {
      if ('_onTimeout' in resource) callbacks++;
      outer?.before(resource);
    },
    after: (resource) => outer?.after(resource),
    destroy: (resource) => outer?.destroy(resource),
    within: (resource, body) => (outer ? outer.within(resource, body) : body()),
    request: (type, owner, done) => outer?.request(type, owner, done) ?? done,
    unwind: () => outer?.unwind(),
  };
  tracking.tracker = listener;
  const stopPromises = promiseHooks.createHook({ init: () => note('promise'), before: () => void steps++ });
  return () => {
    stopPromises();
    if (tracking.tracker === listener) tracking.tracker = outer;
    return steps >= LEAST_STEPS && callbacks === 0 ? links.find(({ stack }) => stack.some(isProgram)) : undefined;
  };
}
