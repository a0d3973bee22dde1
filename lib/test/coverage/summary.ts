// Turns V8's counts for ranges of text into counts for lines, branches and functions.

export interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
}

export interface FunctionCounts {
  functionName: string;
  isBlockCoverage: boolean;
  /** The first is the whole function. */
  ranges: Range[];
}

interface Totals {
  totalLineCount: number;
  totalBranchCount: number;
  totalFunctionCount: number;
  coveredLineCount: number;
  coveredBranchCount: number;
  coveredFunctionCount: number;
  coveredLinePercent: number;
  coveredBranchPercent: number;
  coveredFunctionPercent: number;
}

export interface FileCoverage extends Totals {
  path: string;
  functions: { name: string; count: number; line: number }[];
  branches: { line: number; count: number }[];
  lines: { line: number; count: number }[];
}

export interface CoverageSummary {
  workingDirectory: string;
  files: FileCoverage[];
  totals: Totals;
  thresholds: { line: number; branch: number; function: number };
}

interface Line {
  line: number;
  start: number;
  end: number;
  count: number;
  isIgnored: boolean;
}

const KINDS = ['Line', 'Branch', 'Function'] as const;
const IGNORE_NEXT = /\/\* node:coverage ignore next (\d+ )?\*\//;
const SWITCH = /\/\* node:coverage (enable|disable) \*\//;

export function linesOf(source: string): Line[] {
  let start = 0;
  let isDisabled = false;
  let toIgnore = 0;
  return source.split(/(?<=\n)/).map((text, i) => {
    const isIgnored = isDisabled || toIgnore-- > 0;
    const request = isIgnored ? null : IGNORE_NEXT.exec(text);
    const state = SWITCH.exec(text)?.[1];
    if (request !== null) toIgnore = Number(request[1] ?? 1);
    if (state !== undefined) [isDisabled, toIgnore] = [state === 'disable', 0];
    const end = start + text.replace(/\r?\n$/, '').length;
    const line = { line: i + 1, start, end, count: start === end ? 1 : 0, isIgnored };
    start += text.length;
    return line;
  });
}

/** The index of the line that holds `offset`. */
export function lineAt(lines: Line[], offset: number): number {
  let [low, high] = [0, lines.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (lines[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

const sameSpan = (a: Range, b: Range): boolean => a.startOffset === b.startOffset && a.endOffset === b.endOffset;
const encloses = (outer: Range, inner: Range): boolean =>
  outer.startOffset <= inner.startOffset && outer.endOffset >= inner.endOffset;
const outermostFirst = (a: Range, b: Range): number => a.startOffset - b.startOffset || b.endOffset - a.endOffset;

/** V8 leaves out a block whose count is that of the block around it. */
const countIn = (ranges: Range[], span: Range): number => ranges.findLast((range) => encloses(range, span))?.count ?? 0;

function mergeRanges(left: Range[], right: Range[]): Range[] {
  const spans = [...left, ...right.filter((range) => !left.some((other) => sameSpan(range, other)))].sort(
    outermostFirst,
  );
  const isListed = (span: Range): boolean =>
    [left, right].every((ranges) => ranges.some((range) => sameSpan(range, span)));
  // A block that one process missed and another ran in passing is no longer a branch of its own.
  const kept = spans.filter(
    (span) => span.count > 0 || isListed(span) || countIn(left, span) + countIn(right, span) === 0,
  );
  return kept.map((span) => ({ ...span, count: countIn(left, span) + countIn(right, span) }));
}

/** Adds the counts of another process or thread for the same file. */
export function mergeFunctions(known: FunctionCounts[], more: FunctionCounts[]): void {
  const keyOf = ({ functionName, ranges: [whole] }: FunctionCounts): string =>
    `${functionName} ${whole.startOffset} ${whole.endOffset}`;
  const byKey = new Map(known.map((counts) => [keyOf(counts), counts]));
  for (const counts of more) {
    const match = byKey.get(keyOf(counts));
    if (match === undefined) {
      known.push(counts);
    } else {
      match.ranges = mergeRanges(match.ranges, counts.ranges);
      match.isBlockCoverage ||= counts.isBlockCoverage;
    }
  }
  known.sort((a, b) => outermostFirst(a.ranges[0], b.ranges[0]));
}

/** `tally` gives the total and the covered count of one kind. */
function totalsFrom(tally: (kind: (typeof KINDS)[number]) => number[]): Totals {
  const tallies = KINDS.map(tally);
  const fields = (name: string, read: (counts: number[]) => number) =>
    KINDS.map((kind, i) => [name.replace('%', kind), read(tallies[i])]);
  return Object.fromEntries([
    ...fields('total%Count', ([total]) => total),
    ...fields('covered%Count', ([, covered]) => covered),
    ...fields('covered%Percent', ([total, covered]) => (total === 0 ? 100 : (covered / total) * 100)),
  ]);
}

export function totalsOf(files: FileCoverage[]): Totals {
  const sum = (key: keyof Totals): number => files.reduce((total, file) => total + file[key], 0);
  return totalsFrom((kind) => [sum(`total${kind}Count`), sum(`covered${kind}Count`)]);
}

export function summarizeFile(path: string, source: string, counts: FunctionCounts[]): FileCoverage {
  const lines = linesOf(source);
  const functions: FileCoverage['functions'] = [];
  const branches: FileCoverage['branches'] = [];
  const covered = { Line: [] as boolean[], Branch: [] as boolean[], Function: [] as boolean[] };
  for (const [position, { functionName, ranges, isBlockCoverage }] of counts.entries()) {
    for (const range of ranges) {
      const { count } = range;
      const touched = lines.slice(
        lineAt(lines, range.startOffset),
        lineAt(lines, Math.max(range.startOffset, range.endOffset - 1)) + 1,
      );
      for (const line of touched)
        if (range.startOffset <= line.start && range.endOffset >= line.end) line.count = count;
      const isCovered = count > 0 || touched.every(({ isIgnored }) => isIgnored);
      if (isBlockCoverage) {
        branches.push({ line: touched[0].line, count });
        covered.Branch.push(isCovered);
      }
      // The first function is the file itself.
      if (position > 0 && range === ranges[0]) {
        functions.push({ name: functionName, count, line: touched[0].line });
        covered.Function.push(isCovered);
      }
    }
  }
  covered.Line = lines.map(({ count, isIgnored }) => count > 0 || isIgnored);
  const totals = totalsFrom((kind) => [covered[kind].length, covered[kind].filter(Boolean).length]);
  return {
    path,
    ...totals,
    functions,
    branches,
    lines: lines.filter(({ isIgnored }) => !isIgnored).map(({ line, count }) => ({ line, count })),
  };
}
