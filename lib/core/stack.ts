import { kShowsCode } from './errors.ts';

/** The first line of a stack trace. */
export function stackHeader(error: Error): string {
  if (kShowsCode in error) return `${error.name} [${Reflect.get(error, 'code')}]: ${error.message}`;
  return Error.prototype.toString.call(error);
}

/** Source maps replace `describe`. */
export const frames = { describe: undefined as ((sites: CallSite[]) => string[]) | undefined };

/** The default `Error.prepareStackTrace`, which packages save and call from their own. */
export function formatStack(error: Error, sites: CallSite[]): string {
  if (sites.length === 0) return stackHeader(error);
  return `${stackHeader(error)}\n    at ${(frames.describe?.(sites) ?? sites).join('\n    at ')}`;
}
