import { hasOption } from 'native:engine';
import { writeStandard } from 'native:process';
import { originOf } from 'native:uncaught';
import { emitSites } from '../events/reports.ts';
import { inspect } from '../util/inspect.ts';
import { isNativeError } from '../util/types.ts';
import { process } from './process.ts';
import { describePlace, isInLibrary, showingPlace } from './source-place.ts';
import type { SourcePlace } from './uncaught.ts';

/** Adds to an error's stack where it was emitted, if nobody listened for it. */
function noteEmitSite(error: Error): void {
  const { className, stack = '' } = emitSites.get(error) ?? {};
  if (className === undefined) return;
  const owner = className === 'EventEmitter' ? '' : ` on ${className} instance`;
  Reflect.set(error, 'stack', `${error.stack}\nEmitted 'error' event${owner} at:${stack.replace(/^.*/, '')}`);
}

function describeError(error: unknown): string {
  if (Object(error) !== error) return String(error);
  try {
    return inspect(error, { customInspect: false, depth: 5 });
  } catch {
    return '<an exception that cannot be printed>';
  }
}

function describeThrow(error: unknown, place: SourcePlace): string {
  const isError = isNativeError(error);
  if (isError) noteEmitSite(error);
  if (isError && showingPlace.has(error)) return describeError(error);
  // The library throws again what it cannot handle; then the error's own origin says more.
  const line = describePlace(isError && isInLibrary(place) ? originOf(error) : place);
  return isError ? `${line}${line && '\n'}${describeError(error)}` : `\n${line}${describeError(error)}`;
}

function describeTrace(error: unknown, { trace }: SourcePlace): string {
  if (hasOption('--trace-uncaught'))
    return trace.length === 0 ? '' : `\nThrown at:\n    at ${trace.join('\n    at ')}\n`;
  if (typeof error === 'object' && error !== null) return '';
  return `\n(Use \`${process.argv0.split('/').at(-1)} --trace-uncaught ...\` to show where the exception was thrown)`;
}

export function printCrash(error: unknown, place: SourcePlace): void {
  const footer = hasOption('--no-extra-info-on-fatal-exception') ? '' : `\nNode.js ${process.version}\n`;
  writeStandard(2, `${describeThrow(error, place)}${describeTrace(error, place)}\n${footer}`);
}
