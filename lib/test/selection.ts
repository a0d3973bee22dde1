// Which tests run: `only`, name patterns and tags. A test that is left out is not reported either.
import type { Test } from './test.ts';

function lineage(test: Test): Test[] {
  return test.parent === undefined ? [] : [...lineage(test.parent), test];
}

/** A pattern may name the test, a suite around it, or the path to either, with spaces between the names. */
function isNamedBy(test: Test, patterns: RegExp[]): boolean {
  const names = lineage(test).map(({ name }) => name);
  const candidates = names.flatMap((name, i) => [
    name,
    names
      .slice(0, i + 1)
      .join(' ')
      .trim(),
  ]);
  return patterns.some((pattern) => candidates.some((text) => text.search(pattern) >= 0));
}

function passesFilters(test: Test): boolean {
  const { namePatterns, skipPatterns, tagFilters } = test.root.settings;
  if (skipPatterns.length > 0 && isNamedBy(test, skipPatterns)) return false;
  const matches =
    (namePatterns.length === 0 || isNamedBy(test, namePatterns)) && tagFilters.every((tag) => test.tags.includes(tag));
  return matches || test.children.some(passesFilters);
}

function passesOnly(test: Test, parent: Test): boolean {
  if (test.only === true || test.holdsOnly) return true;
  return test.only === undefined && !parent.wantsOnly && !parent.holdsOnly;
}

export function isSelected(test: Test, parent: Test): boolean {
  return (!test.root.honorsOnly || passesOnly(test, parent)) && (test.failure !== undefined || passesFilters(test));
}

/** The same order for the same seed. */
export function shuffler(seed: number): <T>(items: T[], from?: number) => void {
  let state = seed >>> 0;
  const random = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return (items, from = 0) => {
    for (let i = items.length - 1; i > from; i--) {
      const other = from + Math.floor(random() * (i - from + 1));
      [items[i], items[other]] = [items[other], items[i]];
    }
  };
}
