import { kShowsCode } from './errors.ts';

/** The first line of a stack trace. */
export function stackHeader(error: Error): string {
  if (kShowsCode in error) return `${error.name} [${Reflect.get(error, 'code')}]: ${error.message}`;
  return Error.prototype.toString.call(error);
}

/** The default `Error.prepareStackTrace`, which packages save and call from their own. */
export function formatStack(error: Error, sites: CallSite[]): string {
  return sites.length === 0 ? stackHeader(error) : `${stackHeader(error)}\n    at ${sites.join('\n    at ')}`;
}
