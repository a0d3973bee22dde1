// What the reporters for people have in common.
import { process } from '../../process/process.ts';
import { colors, paint, wantsColor } from '../../util/colors.ts';
import type { EventData } from '../events.ts';
import { describeSafely, isTestFailure } from '../failure.ts';

export const hasColors = (): boolean => wantsColor(process.stdout);
export const tint = (color: string, text: string): string => (hasColors() ? paint(text, colors[color]) : text);
export const indent = (nesting: number): string => '  '.repeat(nesting);

function appearanceOf({ skip, todo, details: { error } }: EventData): [symbol: string, color: string] {
  if (skip !== undefined) return ['﹣', 'gray'];
  if (error === undefined) return ['✔', 'green'];
  return todo === undefined ? ['✖', 'red'] : ['⚠', 'yellow'];
}

function noteOf({ skip, todo, expectFailure }: EventData): string {
  if (skip !== undefined) return ` # ${skip === true ? 'SKIP' : skip}`;
  if (todo !== undefined) return ` # ${todo === true ? 'TODO' : todo}`;
  return expectFailure === undefined ? '' : ' # EXPECTED FAILURE';
}

/** `✔ name (1.2ms)` */
export function resultLine(result: EventData): string {
  const [symbol, color] = appearanceOf(result);
  const { duration_ms } = result.details;
  const duration = duration_ms ? ` ${tint('gray', `(${duration_ms}ms)`)}` : '';
  return tint(color, `${symbol} ${result.name}${duration}${noteOf(result)}`);
}

export function failureBlock(result: EventData): string {
  const { error } = result.details;
  const text = describeSafely(isTestFailure(error) ? error.cause : error, {
    colors: hasColors(),
    breakLength: Number.POSITIVE_INFINITY,
  });
  return `${resultLine(result)}\n  ${text.split(/\r?\n/).join('\n  ')}\n`;
}
