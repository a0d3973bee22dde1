// Coverage as an LCOV tracefile.
import { relative } from '../../path/posix.ts';
import { Transform } from '../../stream/transform.ts';
import type { CoverageSummary, FileCoverage } from '../coverage/summary.ts';
import type { TestEvent } from '../events.ts';

function recordOf(file: FileCoverage, folder: string): string[] {
  const names = file.functions.map(({ name }, i) => name || `anonymous_${i}`);
  return [
    `SF:${relative(folder, file.path)}`,
    ...file.functions.map(({ line }, i) => `FN:${line},${names[i]}`),
    ...file.functions.map(({ count }, i) => `FNDA:${count},${names[i]}`),
    `FNF:${file.totalFunctionCount}`,
    `FNH:${file.coveredFunctionCount}`,
    ...file.branches.map(({ line, count }, i) => `BRDA:${line},${i},0,${count}`),
    `BRF:${file.totalBranchCount}`,
    `BRH:${file.coveredBranchCount}`,
    ...file.lines.map(({ line, count }) => `DA:${line},${count}`),
    `LH:${file.coveredLineCount}`,
    `LF:${file.totalLineCount}`,
    'end_of_record',
  ];
}

const tracefile = ({ files, workingDirectory }: CoverageSummary): string =>
  `${['TN:', ...files.flatMap((file) => recordOf(file, workingDirectory))].join('\n')}\n`;

/** Works with or without `new`. */
export function lcov(): Transform {
  return new Transform({
    writableObjectMode: true,
    transform: ({ type, data }: TestEvent, _encoding, done) =>
      done(null, type === 'test:coverage' ? tracefile(data.summary) : undefined),
  });
}
