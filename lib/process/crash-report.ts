import { writeStandard } from 'native:process';
import { inspect } from '../util/inspect.ts';
import { process } from './process.ts';
import type { SourcePlace } from './uncaught.ts';

const LONGEST_LINE = 1000;

function describePlace({ file, line, startColumn, endColumn, text }: SourcePlace): string {
  if (typeof file !== 'string' || text === undefined || file.startsWith('node:')) return '';
  // A minified file has lines of any length.
  const from = text.length > LONGEST_LINE ? Math.max(0, startColumn - 40) : 0;
  const shown = text.slice(from, text.length > LONGEST_LINE ? from + 120 : undefined);
  const indent = shown.slice(0, startColumn - from).replace(/[^\t]/g, ' ');
  const width = Math.max(1, Math.min(endColumn - from, shown.length) - indent.length);
  return `${file}:${line}\n${shown}\n${indent}${'^'.repeat(width)}\n`;
}

function describeError(error: unknown): string {
  if (typeof error === 'string') return error;
  try {
    return `${error instanceof Error ? '\n' : ''}${inspect(error, { customInspect: false, depth: 5 })}`;
  } catch {
    return '<an exception that cannot be printed>';
  }
}

export function printCrash(error: unknown, place: SourcePlace): void {
  const footer = `Node.js ${process.version}`;
  writeStandard(2, `${describePlace(place)}${describeError(error)}\n\n${footer}\n`);
}
