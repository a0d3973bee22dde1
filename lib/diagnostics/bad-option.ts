import { writeStandard } from 'native:process';
import { exitNow } from '../process/exit.ts';
import { process } from '../process/process.ts';

const BAD_OPTION_EXIT_CODE = 9;

export function refuseOption(problem: string): void {
  writeStandard(2, `${process.argv0}: ${problem}\n`);
  exitNow(BAD_OPTION_EXIT_CODE);
}
