import { now } from 'native:timing';
import { ERR_INVALID_ARG_TYPE } from '../core/errors.ts';
import { type AnyFunction, validateFunction, validateObject } from '../core/validate.ts';
import { PerformanceNodeEntry } from './entry.ts';
import { RecordableHistogram } from './histogram.ts';
import { isObserved, publishEntry } from './timeline.ts';

export function timerify<F extends AnyFunction>(fn: F, options: { histogram?: RecordableHistogram } = {}): F {
  validateFunction(fn, 'fn');
  validateObject(options, 'options');
  const { histogram } = options;
  if (histogram !== undefined && !(histogram instanceof RecordableHistogram)) {
    throw ERR_INVALID_ARG_TYPE('options.histogram', 'RecordableHistogram', histogram);
  }
  function timerified(this: unknown, ...args: unknown[]): unknown {
    const start = now();
    const record = (): void => {
      const duration = now() - start;
      histogram?.record(Math.max(Math.ceil(duration * 1e6), 1));
      if (isObserved('function'))
        publishEntry(Object.assign(new PerformanceNodeEntry(fn.name, 'function', start, duration, args), args));
    };
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(record);
    record();
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: fn.length, enumerable: true },
    name: { value: `timerified ${fn.name}`, enumerable: true },
  }) as unknown as F;
}
