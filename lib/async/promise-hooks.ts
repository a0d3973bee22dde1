// v8.promiseHooks, which async_hooks uses too.
import { setPromiseHooks } from 'native:promise_hooks';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { raiseUncaught } from '../process/uncaught.ts';

type Hook = (promise: Promise<unknown>, parent?: Promise<unknown>) => void;
const MOMENTS = ['init', 'before', 'after', 'settled'] as const;
type Moment = (typeof MOMENTS)[number];

const lists: Record<Moment, Hook[]> = { init: [], before: [], after: [], settled: [] };

function combine(hooks: Hook[]): Hook | undefined {
  if (hooks.length < 2) return hooks[0];
  return (...promises) => {
    const errors: unknown[] = [];
    for (const hook of hooks) {
      try {
        hook(...promises);
      } catch (error) {
        errors.push(error);
      }
    }
    for (const error of errors) raiseUncaught(error);
  };
}

function replace(moment: Moment, hooks: Hook[]): void {
  lists[moment] = hooks;
  setPromiseHooks(combine(lists.init), combine(lists.before), combine(lists.after), combine(lists.settled));
}

function add(moment: Moment, hook: Hook): () => void {
  if (typeof hook !== 'function' || Reflect.get(hook, Symbol.toStringTag)?.startsWith('Async')) {
    throw ERR_INVALID_ARG_TYPE(`${moment}Hook`, 'Function', hook);
  }
  replace(moment, [...lists[moment], hook]);
  return () => {
    const index = lists[moment].indexOf(hook);
    if (index >= 0) replace(moment, lists[moment].toSpliced(index, 1));
  };
}

export const promiseHooks = {
  onInit: (hook: Hook) => add('init', hook),
  onBefore: (hook: Hook) => add('before', hook),
  onAfter: (hook: Hook) => add('after', hook),
  onSettled: (hook: Hook) => add('settled', hook),
  createHook(hooks: Partial<Record<Moment, Hook>> = {}): () => void {
    const stops = MOMENTS.flatMap((moment) => (hooks[moment] ? add(moment, hooks[moment]) : []));
    return () => {
      for (const stop of stops) stop();
    };
  },
};
