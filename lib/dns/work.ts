import { channel } from '../diagnostics/channel.ts';

/** A question whose arguments have been checked. The callback and promise forms each start it. */
export type Work<T> = (done: (error: Error | null, result?: T) => void) => void;

const starts = channel('eddy:dns.start');
const ends = channel('eddy:dns.end');

/** Lets perf_hooks time the work, if it succeeds. */
export function observed<T>(name: string, describe: (result: T) => object, work: Work<T>): Work<T> {
  if (!starts.hasSubscribers) return work;
  return (done) => {
    starts.publish({ request: work });
    work((error, result) => {
      if (!error) ends.publish({ request: work, name, detail: describe(result as T) });
      done(error, result);
    });
  };
}
