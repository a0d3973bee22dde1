// How URLSearchParams and its iterators are shown.
import { inspect } from '../util/inspect.ts';

export interface ShowOptions {
  depth?: number | null;
  breakLength: number;
  stylize(text: string, style: string): string;
}

/** `items` are values, or name and value pairs if `arePairs`. */
export function inspectItems(
  title: string,
  items: unknown[],
  arePairs: boolean,
  depth: number | null,
  options: ShowOptions,
): string {
  if (depth !== null && depth < 0) return options.stylize('[Object]', 'special');
  const show = (value: unknown): string => inspect(value, { ...options, depth: depth === null ? null : depth - 1 });
  const lines = items.map((item) => (arePairs ? (item as string[]).map(show).join(' => ') : show(item)));
  if (lines.length === 0 && arePairs) return `${title} {}`;
  const line = lines.join(', ');
  const colours = line.split('\x1b').slice(1);
  const width = colours.reduce((left, coloured) => left - coloured.indexOf('m') - 2, line.length);
  return width > options.breakLength ? `${title} {\n  ${lines.join(',\n  ')} }` : `${title} { ${line} }`;
}
