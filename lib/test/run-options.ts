// The options of `run()`.
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import * as check from '../core/validate.ts';
import { process } from '../process/process.ts';
import { isRegExp } from '../util/types.ts';
import type { Shard } from './discover.ts';
import type { TestsStream } from './events.ts';
import { type Limits, validateLimits } from './options.ts';
import {
  type CoverageSettings,
  MAX_SEED,
  newSeed,
  type Settings,
  settingsFromCommandLine,
  toPattern,
} from './settings.ts';

type OneOrMany<T> = T | T[];

export interface RunOptions extends Limits {
  files?: string[];
  globPatterns?: string[];
  cwd?: string;
  concurrency?: number | boolean;
  isolation?: 'process' | 'none';
  shard?: Shard;
  watch?: boolean;
  forceExit?: boolean;
  only?: boolean;
  execArgv?: string[];
  argv?: string[];
  env?: Record<string, string | undefined>;
  inspectPort?: number | (() => number);
  setup?: (events: TestsStream) => unknown;
  globalSetupPath?: string;
  testNamePatterns?: OneOrMany<string | RegExp>;
  testSkipPatterns?: OneOrMany<string | RegExp>;
  testTagFilters?: OneOrMany<string>;
  randomize?: boolean;
  randomSeed?: number;
  rerunFailuresFilePath?: string;
  coverage?: boolean;
  coverageIncludeGlobs?: OneOrMany<string>;
  coverageExcludeGlobs?: OneOrMany<string>;
  lineCoverage?: number;
  branchCoverage?: number;
  functionCoverage?: number;
}

const percentage = (value: unknown, name: string): void => check.validateInteger(value, name, 0, 100);
const strings = (value: unknown, name: string): void => check.validateStringArray([value].flat(), name);

const VALIDATORS: [validate: (value: unknown, name: string) => void, ...keys: (keyof RunOptions)[]][] = [
  [check.validateArray, 'files', 'globPatterns'],
  [check.validateStringArray, 'execArgv', 'argv'],
  [check.validateString, 'cwd', 'globalSetupPath', 'rerunFailuresFilePath'],
  [check.validateBoolean, 'watch', 'forceExit', 'only', 'randomize', 'coverage'],
  [check.validateObject, 'shard', 'env'],
  [check.validateFunction, 'setup'],
  [strings, 'testTagFilters', 'coverageIncludeGlobs', 'coverageExcludeGlobs'],
  [percentage, 'lineCoverage', 'branchCoverage', 'functionCoverage'],
  [(value, name) => check.validateOneOf(value, name, ['process', 'none']), 'isolation'],
  [(value, name) => check.validateInteger(value, name, 0, MAX_SEED), 'randomSeed'],
];

export function validateRunOptions(options: RunOptions): void {
  check.validateObject(options, 'options');
  validateLimits(options);
  for (const [validate, ...keys] of VALIDATORS) {
    for (const key of keys)
      if (options[key] !== undefined && options[key] !== null) validate(options[key], `options.${key}`);
  }
  const { files, globPatterns, shard, watch, env, isolation } = options;
  if (files && globPatterns?.length) {
    throw ERR_INVALID_ARG_VALUE(
      'options.globPatterns',
      globPatterns,
      "is not supported when specifying 'options.files'",
    );
  }
  if (env && isolation === 'none')
    throw ERR_INVALID_ARG_VALUE('options.env', env, "is not supported with isolation='none'");
  for (const key of watch ? (['forceExit', 'randomize', 'randomSeed'] as const) : []) {
    if (options[key]) throw ERR_INVALID_ARG_VALUE(`options.${key}`, options[key], 'is not supported with watch mode');
  }
  if (!shard) return;
  check.validateInteger(shard.total, 'options.shard.total', 1);
  check.validateInteger(shard.index, 'options.shard.index', 1, shard.total);
  if (watch) throw ERR_INVALID_ARG_VALUE('options.shard', watch, 'shards not supported with watch mode');
}

function patternsOf(given: OneOrMany<unknown>, option: string): RegExp[] {
  return [given ?? []].flat().map((pattern, i) => {
    if (isRegExp(pattern)) return pattern;
    if (typeof pattern !== 'string') throw ERR_INVALID_ARG_TYPE(`${option}[${i}]`, ['string', 'RegExp'], pattern);
    return toPattern(pattern, `${option}[${i}]`);
  });
}

function coverageOf(options: RunOptions): CoverageSettings {
  return {
    include: [options.coverageIncludeGlobs ?? []].flat(),
    exclude: [options.coverageExcludeGlobs ?? []].flat(),
    thresholds: {
      line: options.lineCoverage ?? 0,
      branch: options.branchCoverage ?? 0,
      function: options.functionCoverage ?? 0,
    },
  };
}

export function settingsOf(options: RunOptions): Settings {
  return {
    cwd: options.cwd ?? process.cwd(),
    runsFiles: true,
    isolation: options.isolation ?? 'process',
    only: options.only ?? false,
    forbidOnly: settingsFromCommandLine().forbidOnly,
    timeout: options.timeout ?? Number.POSITIVE_INFINITY,
    forceExit: options.forceExit ?? false,
    watch: options.watch ?? false,
    namePatterns: patternsOf(options.testNamePatterns, 'options.testNamePatterns'),
    skipPatterns: patternsOf(options.testSkipPatterns, 'options.testSkipPatterns'),
    tagFilters: [options.testTagFilters ?? []].flat().map((tag) => tag.toLowerCase()),
    randomSeed: options.randomSeed ?? (options.randomize ? newSeed() : undefined),
    rerunFile: options.rerunFailuresFilePath,
    globalSetup: options.globalSetupPath,
    coverage: options.coverage ? coverageOf(options) : undefined,
  };
}
