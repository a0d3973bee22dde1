import { abortJob, latestJob } from 'native:jobs';
import { type AbortSignal, onAbort } from '../events/abort.ts';
import { nextTick } from '../loop/ticks.ts';
import { abortError } from './errors.ts';
import { fail, type Step } from './forms.ts';

/** Lets `signal` abort a step that starts one job. A synchronous call ignores the signal. */
export function abortable<T>(signal: AbortSignal | undefined, step: Step<T>): Step<T> {
  if (!signal) return step;
  return (done) => {
    if (done === undefined) return step();
    if (signal.aborted) return nextTick(fail, done, abortError(signal)) as T;
    let job = 0;
    const stopListening = onAbort(signal, () => abortJob(job));
    const result = step((error, value) => {
      stopListening();
      if (signal.aborted) fail(done, abortError(signal));
      else if (error || value === undefined) fail(done, error);
      else done(null, value);
    });
    job = latestJob();
    return result;
  };
}
