// Starts the program: preloads, then a mode or a script.
import { load } from 'eddy:library';
import { descriptorKind } from 'native:descriptor';
import { hasOption, optionValue, optionValues } from 'native:engine';
import { absolute, packageType } from 'native:module_resolver';
import { process } from '../process/process.ts';
import { startCompileCache } from './compile-cache.ts';
import { scriptFormat } from './format.ts';
import { detachedModule, Module } from './module.ts';
import { tracedLoad } from './require.ts';
import { settings } from './settings.ts';

/** Options that take over the process in place of a script. The first given wins, and calls `withPreloads` if it wants them. */
const MODES: [option: string, start: () => void][] = [
  ['--test', () => load('test/run').runFromCommandLine()],
  ['--watch', () => load('cli/watch').watch()],
  ['--cluster', () => load('cluster/supervisor').supervise()],
];

/** `eddy NAME`, unless there is a script of that name. Each gets the words after its name. */
const COMMANDS = new Map<string, (words: string[]) => void>([['doctor', (words) => load('doctor/command').run(words)]]);

export function _preloadModules(specifiers: string[] | undefined): void {
  if (!Array.isArray(specifiers) || specifiers.length === 0) return;
  const parent = Object.assign(detachedModule(absolute('preload'), 'internal/preload'), { filename: null });
  settings.isPreloading = true;
  try {
    for (const specifier of specifiers) parent.require(specifier);
  } finally {
    settings.isPreloading = false;
  }
}

const hasImports = (): boolean => hasOption('--import') || hasOption('--experimental-loader');

/** Runs --require and --import, and then `start`: at once, if nothing is to be imported. */
export function withPreloads(start: () => unknown): void {
  _preloadModules(optionValues('--require'));
  if (hasImports()) load('modules/esm/entry').runAfterImports(start);
  else start();
}

function isModule(path: string): boolean {
  return path.endsWith('.wasm') || (scriptFormat(path) ?? packageType(path))?.startsWith('module') === true;
}

/** `Module.runMain`. */
export function executeMain(path = process.argv[1]): void {
  const found = Module._findPath(absolute(path), null, true);
  if (hasImports() || (found && isModule(found))) {
    load('modules/esm/entry').importMainFile(found || absolute(path));
  } else {
    tracedLoad(path, null, true);
  }
}

function runFile(path: string): void {
  startCompileCache(path);
  _preloadModules(optionValues('--require'));
  Module.runMain(path);
}

function runUrl(url: string): void {
  startCompileCache(absolute('[url]'));
  _preloadModules(optionValues('--require'));
  load('modules/esm/entry').importMain(url);
}

function runCode(code: string, name: string, prints: boolean): void {
  startCompileCache(absolute(name));
  withPreloads(() => load('modules/evaluate').evaluate(code, name, prints));
}

function runRepl(code: string | undefined): void {
  withPreloads(() => {
    load('repl/main').startRepl();
    if (code !== undefined) load('modules/evaluate').evaluate(code, '[eval]', hasOption('--print'));
  });
}

const wantsRepl = (hasCode: boolean): boolean =>
  hasOption('--interactive') || (!hasCode && !hasOption('--check') && descriptorKind(0) === 'TTY');

function runInput(): void {
  load('modules/evaluate').readStandardInput((input) => {
    if (hasOption('--check')) withPreloads(() => load('modules/evaluate').checkCode(input, '[stdin]'));
    else runCode(input, '[stdin]', hasOption('--print'));
  });
}

function runScript(name: string): void {
  const path = absolute(name);
  const command = COMMANDS.get(name);
  if (command !== undefined && !Module._findPath(path, null, true)) {
    command(process.argv.slice(2));
    return;
  }
  process.argv[1] = path;
  if (hasOption('--check')) withPreloads(() => load('modules/evaluate').checkFile(path));
  else runFile(path);
}

export function runMain(): void {
  const isWatched = hasOption('--report-files');
  const mode = MODES.find(([option]) => hasOption(option) && !(isWatched && option === '--watch'));
  const code = optionValue('--eval');
  const script = process.argv[1];
  if (mode !== undefined) mode[1]();
  else if (script === undefined && wantsRepl(code !== undefined)) runRepl(code);
  else if (code !== undefined) runCode(code, '[eval]', hasOption('--print'));
  else if (!script || script === '-') runInput();
  else if (hasOption('--entry-url')) runUrl(script);
  else runScript(script);
}

export function runWorkerMain(kind: 'file' | 'url' | 'eval', text: string): void {
  if (kind === 'file') runFile(text);
  else if (kind === 'url') runUrl(text);
  else runCode(text, '[worker eval]', false);
}
