// How a run is set up, and how the command line says so.
import { hasOption, optionValue, optionValues } from 'native:engine';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateInteger } from '../core/validate.ts';
import { process } from '../process/process.ts';

export interface Settings {
  cwd: string;
  /** Whether this process runs whole files, through `--test` or `run()`. */
  runsFiles: boolean;
  isolation: 'process' | 'none';
  only: boolean;
  forbidOnly: boolean;
  timeout: number;
  forceExit: boolean;
  watch: boolean;
  namePatterns: RegExp[];
  skipPatterns: RegExp[];
  tagFilters: string[];
  randomSeed: number | undefined;
  rerunFile: string | undefined;
  globalSetup: string | undefined;
  coverage: CoverageSettings | undefined;
}

export interface CoverageSettings {
  include: string[];
  exclude: string[];
  thresholds: { line: number; branch: number; function: number };
}

const EXTENSIONS = hasOption('--no-strip-types') ? 'js,mjs,cjs' : 'js,mjs,cjs,ts,mts,cts';
export const TEST_FILE_PATTERN = `**/{test,test/**/*,test-*,*[._-]test}.{${EXTENSIONS}}`;
export const MAX_SEED = 2 ** 32 - 1;

/** Set in a process that runs one file for another process. */
export const isChildRun = (): boolean => process.env.NODE_TEST_CONTEXT !== undefined;
export const newSeed = (): number => Math.floor(Math.random() * MAX_SEED);

/** Takes `name` or `/name/flags`. */
export function toPattern(text: string, option: string): RegExp {
  const [, source = text, flags = ''] = /^\/(.*)\/([a-z]*)$/.exec(text) ?? [];
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw ERR_INVALID_ARG_VALUE(option, text, `is an invalid regular expression. ${(error as Error).message}`);
  }
}

function integerOption(name: string, most?: number): number | undefined {
  if (!hasOption(name)) return undefined;
  const value = Number(optionValue(name));
  validateInteger(value, name, 0, most);
  return value;
}

function coverageFromCommandLine(): CoverageSettings {
  const [line, branch, functions] = ['lines', 'branches', 'functions'].map(
    (what) => integerOption(`--test-coverage-${what}`, 100) ?? 0,
  );
  return {
    include: optionValues('--test-coverage-include'),
    exclude: hasOption('--test-coverage-exclude') ? optionValues('--test-coverage-exclude') : [TEST_FILE_PATTERN],
    thresholds: { line, branch, function: functions },
  };
}

export function settingsFromCommandLine(): Settings {
  const patterns = (option: string): RegExp[] => optionValues(option).map((text) => toPattern(text, option));
  const isolation = optionValue('--test-isolation') ?? optionValue('--experimental-test-isolation') ?? 'process';
  if (isolation !== 'process' && isolation !== 'none') {
    throw ERR_INVALID_ARG_VALUE('--test-isolation', isolation, "must be 'process' or 'none'");
  }
  return {
    cwd: process.cwd(),
    runsFiles: hasOption('--test'),
    isolation,
    only: hasOption('--test-only'),
    forbidOnly: hasOption('--test-forbid-only'),
    timeout: integerOption('--test-timeout') || Number.POSITIVE_INFINITY,
    forceExit: hasOption('--test-force-exit'),
    watch: hasOption('--test') && hasOption('--watch'),
    namePatterns: patterns('--test-name-pattern'),
    skipPatterns: patterns('--test-skip-pattern'),
    tagFilters: optionValues('--experimental-test-tag-filter').map((tag) => tag.toLowerCase()),
    randomSeed:
      integerOption('--test-random-seed', MAX_SEED) ?? (hasOption('--test-randomize') ? newSeed() : undefined),
    rerunFile: optionValue('--test-rerun-failures'),
    globalSetup: optionValue('--test-global-setup'),
    coverage: hasOption('--experimental-test-coverage') ? coverageFromCommandLine() : undefined,
  };
}
