// Runs test files: `run()` and --test.
import { load } from 'eddy:library';
import { hasOption, optionValue, optionValues } from 'native:engine';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { _preloadModules, withPreloads } from '../modules/main.ts';
import os from '../node/os.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';
import { debuglog } from '../util/debuglog.ts';
import { discover, inShard, isGlob, type Shard } from './discover.ts';
import type { TestsStream } from './events.ts';
import { asFailure } from './failure.ts';
import { DEPENDENCY_FD, FileTest, type Launch } from './file.ts';
import { Harness, setDefaultRoot } from './harness.ts';
import { readConcurrency } from './options.ts';
import type { Root } from './root.ts';
import { type RunOptions, settingsOf, validateRunOptions } from './run-options.ts';
import { isChildRun, type Settings, settingsFromCommandLine } from './settings.ts';
import { outsideTests } from './step.ts';
import { Test } from './test.ts';

const debug = debuglog('test_runner');

/** Options that concern only this process, or that `settingFlags` gives afresh. */
const OWN_FLAG = /^--(?:watch|(?:experimental-)?test(?!-(?:update-snapshots|module-mocks))\b)/;
const OWN_SWITCH =
  /^--(?:watch(?:-preserve-output)?|test|test-(?:only|forbid-only|force-exit|randomize)|experimental-test-coverage)$/;

const isInspected = (): boolean => process.execArgv.some((word) => /^--inspect(?:-brk|-wait)?(?:=|$)/.test(word));

function inheritedFlags(): string[] {
  const words = [...process.execArgv];
  const kept: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const takesValue =
      /^(?:-[ep]|-pe|--eval|--print|--input-type)$/.test(word) ||
      (OWN_FLAG.test(word) && !OWN_SWITCH.test(word) && !word.includes('='));
    if (takesValue) words.shift();
    else if (!OWN_FLAG.test(word) && !/^--(?:eval|print|input-type)=/.test(word)) kept.push(word);
  }
  return kept;
}

function settingFlags(settings: Settings): string[] {
  const flags = [
    settings.only && '--test-only',
    settings.forbidOnly && '--test-forbid-only',
    settings.forceExit && '--test-force-exit',
    settings.watch && `--report-files=${DEPENDENCY_FD}`,
    Number.isFinite(settings.timeout) && `--test-timeout=${Math.ceil(settings.timeout)}`,
    settings.randomSeed !== undefined && `--test-random-seed=${settings.randomSeed}`,
    settings.rerunFile !== undefined && `--test-rerun-failures=${settings.rerunFile}`,
    ...settings.namePatterns.map((pattern) => `--test-name-pattern=${pattern}`),
    ...settings.skipPatterns.map((pattern) => `--test-skip-pattern=${pattern}`),
    ...settings.tagFilters.map((tag) => `--experimental-test-tag-filter=${tag}`),
  ];
  return flags.filter((flag) => flag !== false);
}

function launchOf(
  root: Root,
  { execArgv = [], argv = [], env = process.env, inspectPort, signal }: RunOptions,
): Launch {
  const flags = [...inheritedFlags(), ...settingFlags(root.settings), ...execArgv];
  const portFlag = (): string[] =>
    inspectPort === undefined || !isInspected()
      ? []
      : [`--inspect-port=${typeof inspectPort === 'function' ? inspectPort() : inspectPort}`];
  const forcesColor = hasOption('--test') && process.stdout.isTTY ? { FORCE_COLOR: '1' } : {};
  return {
    argumentsFor: (file) => [...flags, ...portFlag(), file.startsWith('-') ? `./${file}` : file, ...argv],
    env: { ...(env.NO_COLOR ? {} : forcesColor), ...env, ...root.coverage?.environment },
    workerIds: new Set(),
    signal,
  };
}

/** Loads every file into this process. A file that declares no test, or throws, is reported as a test. */
async function importFiles(root: Root, files: string[]): Promise<void> {
  process.env.NODE_TEST_WORKER_ID = '1';
  for (const name of files) {
    const file = resolve(root.settings.cwd, name);
    const declared = root.children.length;
    root.entryFile = file;
    const failure = await load('test/importing')
      .importFile(file, root.settings.cwd)
      .then(() => undefined, asFailure);
    if (failure === undefined && root.children.length > declared) continue;
    const placeholder = new Test(root, { name, place: { line: 1, column: 1, file } });
    placeholder.fail(failure);
    root.add(placeholder);
  }
}

function concurrencyOf(settings: Settings, { concurrency, inspectPort }: RunOptions): number {
  const wanted = readConcurrency(concurrency, 1, Math.max(os.availableParallelism() - 1, 1));
  return settings.isolation === 'none' || (isInspected() && inspectPort === undefined) ? 1 : wanted;
}

/** `preload` runs once tests can be declared, before any file loads. */
async function runFiles(harness: Harness, options: RunOptions, preload?: () => Promise<void>): Promise<void> {
  const { root } = harness;
  const { cwd, isolation, watch } = root.settings;
  const find = (): string[] => inShard(options.files ?? discover(options.globPatterns ?? [], cwd), options.shard);
  await harness.prepare();
  await options.setup?.(root.stream);
  if (watch) {
    await load('test/watch').watchFiles(root, find, launchOf(root, options));
  } else if (isolation === 'none') {
    setDefaultRoot(root);
    await root.hold(preload?.().then(() => importFiles(root, find())) ?? importFiles(root, find()));
    await root.drained();
    await root.runAfterHooks();
    // What the tests left running may still fail the run.
    if (preload !== undefined && !root.settings.forceExit) return;
  } else {
    const launch = launchOf(root, options);
    for (const file of find()) root.add(new FileTest(root, file, launch));
    await root.drained();
  }
  await harness.close();
}

export function run(options: RunOptions = {}): TestsStream {
  validateRunOptions(options ?? {});
  const settings = settingsOf(options ?? {});
  const harness = new Harness(settings, concurrencyOf(settings, options ?? {}));
  harness.root.stream.on('test:diagnostic', ({ level }) => {
    // Coverage fell short.
    if (level === 'error') process.exitCode = 1;
  });
  if (isChildRun() && settings.isolation === 'process') {
    emitWarning('node:test run() is being called recursively within a test file. skipping running files.');
    void harness.close();
  } else {
    outsideTests(() => runFiles(harness, options ?? {})).catch((error) => harness.root.stream.destroy(error));
  }
  return harness.root.stream;
}

function shardFromCommandLine(): Shard | undefined {
  const text = optionValue('--test-shard');
  if (text === undefined) return undefined;
  const [, index, total] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (index === undefined) throw ERR_INVALID_ARG_VALUE('--test-shard', text, 'must be in the form of <index>/<total>');
  return { index: Number(index), total: Number(total) };
}

export function runFromCommandLine(): void {
  const settings = settingsFromCommandLine();
  const globPatterns = process.argv.slice(1);
  const concurrency = settings.isolation === 'none' ? 1 : Number(optionValue('--test-concurrency')) || true;
  const { forceExit, watch } = settings;
  const options = { globPatterns, concurrency, shard: shardFromCommandLine(), forceExit, watch };
  validateRunOptions(options);
  debug('test runner configuration:', { ...options, ...settings });
  const missing = globPatterns.filter((pattern) => !isGlob(pattern) && discover([pattern], settings.cwd).length === 0);
  if (missing.length > 0 && !watch) {
    process.stderr.write(`Could not find '${missing.join(', ')}'\n`);
    process.exit(1);
  }
  if (isInspected() && settings.isolation === 'process') {
    emitWarning(
      'Using the inspector with --test forces running at a concurrency of 1. Use the inspectPort option to run with concurrency',
    );
  }
  const harness = new Harness(settings, concurrencyOf(settings, options));
  harness.ownProcess();
  if (settings.isolation === 'none') setDefaultRoot(harness.root);
  _preloadModules(optionValues('--require'));
  runFiles(harness, options, () => new Promise((resolve) => withPreloads(resolve))).catch(harness.crash);
}
