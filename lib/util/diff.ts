// The shortest edit between two lists, by Myers' algorithm.
import { validateString, validateStringArray } from '../core/validate.ts';

export const ONLY_ACTUAL = 1;
export const SHARED = 0;
export const ONLY_EXPECTED = -1;

export type Edit = [side: typeof ONLY_ACTUAL | typeof SHARED | typeof ONLY_EXPECTED, item: string];

type Items = ArrayLike<string>;

/** Past this many edits, the table would take hundreds of megabytes, and the rest is given as replaced. */
const MOST_EDITS = 8000;

/** `rounds[edits][gained]` is how far into `actual` a path gets that takes `gained` of its edits from it. */
function explore(actual: Items, expected: Items, same: (a: string, b: string) => boolean): [Int32Array[], number] {
  const rounds: Int32Array[] = [];
  for (let edits = 0; edits <= MOST_EDITS; edits++) {
    const previous = rounds.at(-1);
    const reach = new Int32Array(edits + 1);
    rounds.push(reach);
    for (let gained = 0; gained <= edits; gained++) {
      let x = 0;
      if (previous !== undefined) x = takesActual(previous, gained) ? previous[gained - 1] + 1 : previous[gained];
      let y = x + edits - 2 * gained;
      for (; x < actual.length && y < expected.length && same(actual[x], expected[y]); y++) x++;
      reach[gained] = x;
      if (x >= actual.length && y >= expected.length) return [rounds, gained];
    }
  }
  return [[], 0];
}

function takesActual(previous: Int32Array, gained: number): boolean {
  return gained === previous.length || (gained > 0 && previous[gained - 1] >= previous[gained]);
}

/** `merge` picks the form in which a shared item is shown. */
export function editsBetween(
  actual: Items,
  expected: Items,
  same = (left: string, right: string) => left === right,
  merge = (left: string, _right: string) => left,
): Edit[] {
  let [rounds, gained] = explore(actual, expected, same);
  const edits: Edit[] = [];
  let x = actual.length;
  let y = expected.length;
  for (let round = rounds.length - 1; round >= 0; round--) {
    const fromActual = round > 0 && takesActual(rounds[round - 1], gained);
    if (fromActual) gained--;
    const snakeStart = round === 0 ? 0 : rounds[round - 1][gained] + Number(fromActual);
    while (x > snakeStart) edits.push([SHARED, merge(actual[--x], expected[--y])]);
    if (round > 0) edits.push(fromActual ? [ONLY_ACTUAL, actual[--x]] : [ONLY_EXPECTED, expected[--y]]);
  }
  while (y > 0) edits.push([ONLY_EXPECTED, expected[--y]]);
  while (x > 0) edits.push([ONLY_ACTUAL, actual[--x]]);
  return edits.reverse();
}

/** `util.diff`. */
export function diff(actual: string | string[], expected: string | string[]): Edit[] {
  if (actual === expected) return [];
  for (const [name, input] of Object.entries({ actual, expected })) {
    if (Array.isArray(input)) validateStringArray(input, name);
    else validateString(input, name);
  }
  return editsBetween(actual, expected);
}
