// Coverage as a table, with files under their folders.
import { relative } from '../../path/posix.ts';
import { process } from '../../process/process.ts';
import { colors, paint } from '../../util/colors.ts';
import type { CoverageSummary, FileCoverage } from './summary.ts';

const HEADINGS = ['line %', 'branch %', 'funcs %'];
const FIGURES_WIDTH = HEADINGS.join(' | ').length + 2 * ' | '.length;
const LAST_HEADING = 'uncovered lines';
const TOTALS_NAME = 'all files';

interface Row {
  name: string;
  totals?: CoverageSummary['totals'];
  uncovered: string;
}

/** `3 7-9` */
function uncoveredLines({ lines }: FileCoverage): string {
  const runs: number[][] = [];
  for (const { line } of lines.filter(({ count }) => count === 0)) {
    const run = runs.at(-1);
    if (run?.at(-1) === line - 1) run[1] = line;
    else runs.push([line]);
  }
  return runs.map((run) => run.join('-')).join(' ');
}

function fileRows({ files, workingDirectory }: CoverageSummary): Row[] {
  const rows: Row[] = [];
  let open: string[] = [];
  for (const file of files) {
    const folders = relative(workingDirectory, file.path).split('/');
    const name = folders.pop();
    const firstNew = folders.findIndex((folder, depth) => folder !== open[depth]);
    for (let depth = firstNew; depth >= 0 && depth < folders.length; depth++)
      rows.push({ name: ' '.repeat(depth) + folders[depth], uncovered: '' });
    rows.push({ name: ' '.repeat(folders.length) + name, totals: file, uncovered: uncoveredLines(file) });
    open = folders;
  }
  return rows;
}

const colorOf = (percent: number): string => (percent > 90 ? 'green' : percent > 50 ? 'yellow' : 'red');

export function coverageTable(summary: CoverageSummary, prefix: string, inColor: boolean): string {
  const rows = fileRows(summary);
  const tint = (color: string, text: string): string => (inColor ? paint(text, colors[color]) : text);
  const deepest = rows.reduce((most, { name }) => Math.max(most, name.search(/\S/)), 0);
  const nameWidth = rows.reduce(
    (most, { name, totals }) => Math.max(most, totals ? deepest + name.trimStart().length : name.length),
    TOTALS_NAME.length,
  );
  const room =
    (Number(Reflect.get(process.stdout, 'columns')) || Number.POSITIVE_INFINITY) -
    prefix.length -
    nameWidth -
    FIGURES_WIDTH -
    1;
  const longestList = rows.reduce((most, { uncovered }) => Math.max(most, uncovered.length), LAST_HEADING.length);
  const lastWidth = Math.min(longestList, Math.max(room, LAST_HEADING.length));
  const rule = '-'.repeat(nameWidth + FIGURES_WIDTH + lastWidth + 1);

  const rowText = ({ name, totals, uncovered }: Row): string => {
    const percents = totals && [totals.coveredLinePercent, totals.coveredBranchPercent, totals.coveredFunctionPercent];
    const cells = HEADINGS.map(({ length }, i) =>
      percents ? tint(colorOf(percents[i]), percents[i].toFixed(2).padStart(length)) : ' '.repeat(length),
    );
    const label = name.padEnd(nameWidth);
    const average = percents && percents.reduce((sum, percent) => sum + percent) / percents.length;
    const last = uncovered.length > lastWidth ? `${uncovered.slice(0, lastWidth - 1)}…` : uncovered;
    return [average === undefined ? label : tint(colorOf(average), label), ...cells, last].join(' | ');
  };
  const lines = [
    'start of coverage report',
    rule,
    ['file'.padEnd(nameWidth), ...HEADINGS, LAST_HEADING].join(' | '),
    rule,
    ...rows.map(rowText),
    rule,
    rowText({ name: TOTALS_NAME, totals: summary.totals, uncovered: '' }),
    rule,
    'end of coverage report',
  ];
  return lines.map((line) => `${tint('blue', prefix)}${line}\n`).join('');
}
