// process.finalization: callbacks at exit for objects that are still alive then.
import { validateFunction, validateObject } from '../core/validate.ts';
import { process } from './process.ts';
import { warnExperimental } from './warnings.ts';

type Moment = 'exit' | 'beforeExit';
type Finalizer = (target: object, moment: Moment) => void;

interface Entry {
  target: WeakRef<object>;
  listener: () => void;
  moment: Moment;
}

const entries = new Set<Entry>();
const collected = new FinalizationRegistry(forget);

function forget(entry: Entry): void {
  entries.delete(entry);
  process.removeListener(entry.moment, entry.listener);
}

function add(moment: Moment, target: WeakRef<object>, finalizer: Finalizer): Entry {
  const listener = (): void => {
    const alive = target.deref();
    forget(entry);
    if (alive !== undefined) finalizer(alive, moment);
  };
  const entry = { target, listener, moment };
  entries.add(entry);
  process.on(moment, listener);
  return entry;
}

const registrar = (moment: Moment, name: string) => (target: object, finalizer: Finalizer) => {
  warnExperimental(`process.finalization.${name}`);
  if (typeof target !== 'function') validateObject(target, 'obj');
  validateFunction(finalizer, 'fn');
  collected.register(target, add(moment, new WeakRef(target), finalizer));
};

export const finalization = {
  register: registrar('exit', 'register'),
  registerBeforeExit: registrar('beforeExit', 'registerBeforeExit'),
  unregister(target: object): void {
    for (const entry of entries) if (entry.target.deref() === target) forget(entry);
  },
};
