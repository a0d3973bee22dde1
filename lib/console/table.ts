// The text of `console.table`.
import { hiddenEntries } from 'native:introspect';
import { type InspectOptions, inspect } from '../util/inspect.ts';
import { isMap, isMapIterator, isSet, isSetIterator, isTypedArray } from '../util/types.ts';
import { widthOf } from '../util/width.ts';

type Column = [heading: string, cells: (string | undefined)[]];
type Show = (value: unknown) => string;

const isObject = (value: unknown): value is Record<string, unknown> => Object(value) === value;

function draw(columns: Column[]): string {
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((widest: number, cell) => Math.max(widest, widthOf(cell ?? '')), widthOf(heading)),
  );
  const rule = (left: string, middle: string, right: string): string =>
    left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const row = (cells: string[]): string =>
    `│ ${cells.map((cell, i) => cell + ' '.repeat(widths[i] - widthOf(cell))).join(' │ ')} │`;
  const body = columns[0][1].map((_, line) => row(columns.map(([, cells]) => cells[line] ?? '')));
  const headings = row(columns.map(([heading]) => heading));
  return [rule('┌', '┬', '┐'), headings, rule('├', '┼', '┤'), ...body, rule('└', '┴', '┘')].join('\n');
}

function collectionColumns(data: object, show: Show): Column[] | undefined {
  let items: unknown[];
  let paired = isMap(data);
  if (isMap(data) || isSet(data)) items = paired ? [...data].flat() : [...data];
  else if (isMapIterator(data) || isSetIterator(data)) [items, paired] = hiddenEntries(data);
  else return undefined;
  const cells = items.map(show);
  const hasKeys = paired && !isSetIterator(data);
  const values = hasKeys ? cells.filter((_, i) => i % 2 === 1) : cells;
  const keys: Column[] = hasKeys ? [['Key', cells.filter((_, i) => i % 2 === 0)]] : [];
  return [['(iteration index)', values.map((_, i) => show(i))], ...keys, ['Values', values]];
}

function recordColumns(data: object, wanted: string[] | undefined, show: Show): Column[] {
  const fields: Record<string, string[]> = Object.create(null);
  const primitives: string[] = [];
  for (const [line, item] of Object.values(data).entries()) {
    if (wanted === undefined && !isObject(item)) primitives[line] = show(item);
    for (const key of wanted ?? (isObject(item) ? Object.keys(item) : [])) {
      fields[key] ??= [];
      if (isObject(item) && Object.hasOwn(item, key)) fields[key][line] = show(item[key]);
    }
  }
  const values: Column[] = primitives.length > 0 ? [['Values', primitives]] : [];
  return [['(index)', Object.keys(data)], ...Object.entries(fields), ...values];
}

export function tableText(data: object, wanted: string[] | undefined, options: InspectOptions | undefined): string {
  const show: Show = (value) => {
    const isWide = isObject(value) && !Array.isArray(value) && !isTypedArray(value) && Object.keys(value).length > 2;
    return inspect(value, {
      depth: isWide ? -1 : 0,
      maxArrayLength: 3,
      breakLength: Number.POSITIVE_INFINITY,
      ...options,
    });
  };
  return draw(collectionColumns(data, show) ?? recordColumns(data, wanted, show));
}
