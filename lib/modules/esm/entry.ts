// An ES module as the main script, and what --import loads before any script.
import { load } from 'eddy:library';
import { hasOption, optionValues } from 'native:engine';
import { writeStandard } from 'native:process';
import { setDefaultExitCode } from '../../process/exit.ts';
import { raiseUncaught } from '../../process/uncaught.ts';
import { urlOf } from '../locations.ts';
import { findUnit, importFrom, keepUnit, runUnit } from './loader.ts';
import { workingFolderUrl } from './resolve.ts';
import { Unit } from './unit.ts';

const UNSETTLED_EXIT_CODE = 13;

let unsettled = 0;
let main: Unit | undefined;
let hasImported = false;

function reportUnsettled(): number {
  if (unsettled === 0) return 0;
  const places = hasOption('--no-warnings') ? [] : (main?.stalledAwaits() ?? []);
  for (const place of places) {
    writeStandard(
      2,
      `Warning: Detected unsettled top-level await at ${load('process/source-place').describePlace(place)}\n`,
    );
  }
  return UNSETTLED_EXIT_CODE;
}

async function importPreloads(): Promise<void> {
  if (hasImported) return;
  hasImported = true;
  if (hasOption('--experimental-loader')) load('modules/hooks/register').registerFromCommandLine();
  for (const specifier of optionValues('--import')) await importFrom(undefined, specifier);
}

/** The process fails if what `start` returns rejects, or never settles. */
export async function runAfterImports(start: () => unknown): Promise<void> {
  unsettled++;
  setDefaultExitCode(reportUnsettled);
  try {
    await importPreloads();
    await start();
  } catch (error) {
    raiseUncaught(error, 'unhandledRejection');
  }
  unsettled--;
}

export function runAsMain(find: () => Unit | Promise<Unit>): void {
  runAfterImports(async () => {
    const found = find();
    main = found instanceof Unit ? found : await found;
    main.isMain = true;
    await runUnit(main);
  });
}

export function importMain(specifier: string): void {
  runAsMain(() => findUnit(specifier, undefined, Object.create(null), false));
}

export function importMainFile(path: string): void {
  importMain(urlOf(path));
}

/** Returns what runs `source`, which has no file. */
export function compileMainCode(source: string): () => void {
  const url = `${workingFolderUrl()}[eval1]`;
  const unit = Unit.parse(url, source);
  return () => runAsMain(() => keepUnit(url, () => unit));
}
