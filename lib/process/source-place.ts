// Shows the line of source that an error points at.
import { load } from 'eddy:library';
import { originOf } from 'native:uncaught';
import { settings } from '../modules/settings.ts';
import type { SourcePlace } from './uncaught.ts';

const LONGEST_LINE = 1000;

/** Errors whose stack begins with their line. */
export const showingPlace = new WeakSet<object>();

export const isInLibrary = ({ file }: SourcePlace): boolean => typeof file === 'string' && file.startsWith('node:');

/** The file and line, the line's text and a marker under it. Empty for a place in Eddy's own library. */
export function describePlace(place: SourcePlace): string {
  const mapped = settings.sourceMaps.enabled ? load('source-map/stack').originalPlace(place) : place;
  const { file, line, startColumn, endColumn, text } = mapped;
  if (text === undefined || isInLibrary(place)) return '';
  // A minified file has lines of any length.
  const from = text.length > LONGEST_LINE ? Math.max(0, startColumn - 40) : 0;
  const shown = text.slice(from, text.length > LONGEST_LINE ? from + 120 : undefined);
  const indent = shown.slice(0, startColumn - from).replace(/[^\t]/g, ' ');
  const width = Math.max(1, Math.min(endColumn - from, shown.length) - indent.length);
  return `${file ?? '<anonymous_script>'}:${line}\n${shown}\n${indent}${'^'.repeat(width)}\n`;
}

export function putAboveStack(error: Error, text: string): void {
  const { stack } = error;
  if (text === '' || typeof stack !== 'string' || showingPlace.has(error)) return;
  if (Reflect.set(error, 'stack', `${text}\n${stack}`)) showingPlace.add(error);
}

export function showPlace(error: Error, place: SourcePlace): void {
  putAboveStack(error, describePlace(place));
}

/** For what compiling threw. Returns it. */
export function withPlace(error: unknown): unknown {
  showPlace(error as Error, originOf(error));
  return error;
}
