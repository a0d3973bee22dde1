// --watch: runs the program as a child, and again whenever a file that it loaded changes.
import { hasOption, optionValue, optionValues } from 'native:engine';
import { absolute } from 'native:module_resolver';
import { clearTimeout, setTimeout, type Timeout } from '../loop/timers.ts';
import childProcess from '../node/child_process.ts';
import fs from '../node/fs.ts';
import { basename, dirname } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { inspect } from '../util/inspect.ts';

/** An editor saves a file in several steps. */
const SETTLE_DELAY = 100;
const REPORT_FD = 3;
const COLORS = { green: 32, red: 31, blue: 34 };

/** Watches folders rather than files, since editors save by renaming a new file over the old. */
export class FileWatcher {
  readonly #namesByFolder = new Map<string, Set<string>>();
  readonly #onChange: (path: string) => void;

  constructor(onChange: (path: string) => void) {
    this.#onChange = onChange;
  }

  addFile(path: string): void {
    const folder = dirname(path);
    const names = this.#namesByFolder.get(folder) ?? new Set();
    const onEvent = (_: string, name: unknown): void => {
      if (names.has(String(name))) this.#onChange(`${folder}/${name}`);
    };
    try {
      if (!this.#namesByFolder.has(folder)) fs.watch(folder, onEvent);
    } catch (error) {
      if (Object(error).code !== 'ENOENT' && Object(error).code !== 'ENOTDIR') throw error;
      this.addFile(folder);
      return;
    }
    this.#namesByFolder.set(folder, names.add(basename(path)));
  }

  addTree(path: string): void {
    if (!fs.statSync(path)?.isDirectory()) this.addFile(path);
    else fs.watch(path, { recursive: true }, (_: string, name: unknown) => this.#onChange(`${path}/${name}`));
  }

  forgetFiles(): void {
    for (const names of this.#namesByFolder.values()) names.clear();
  }
}

function say(color: keyof typeof COLORS, text: string): void {
  process.stdout.write(process.stdout.isTTY ? `\x1b[${COLORS[color]}m${text}\x1b[39m\n` : `${text}\n`);
}

function withoutWatchFlags(words: string[]): string[] {
  const takesValue = (word: string | undefined): boolean => word === '--watch-path' || word === '--watch-kill-signal';
  return words.filter((word, i) => !word.startsWith('--watch') && !takesValue(words[i - 1]));
}

export function watch(): void {
  const words = process.argv.slice(1);
  if (words.length === 0) {
    process.stderr.write(`${process.argv0}: --watch requires specifying a file\n`);
    process.exit(9);
  }
  const shown = inspect(words.join(' '));
  const trees = optionValues('--watch-path').map((path) => absolute(path));
  const killSignal = optionValue('--watch-kill-signal') ?? 'SIGTERM';
  const channel = Reflect.get(process, 'send') as ((message: unknown) => void) | undefined;
  let child: ReturnType<typeof childProcess.spawn> | undefined;
  let afterExit: (() => void) | undefined;
  let timer: Timeout | undefined;

  const stopThen = (signal: string, next: () => void): void => {
    if (child === undefined) {
      next();
      return;
    }
    afterExit = next;
    child.kill(signal);
  };
  const restart = (): void => {
    if (process.stdout.isTTY && !hasOption('--watch-preserve-output')) process.stdout.write('\x1bc');
    say('green', `Restarting ${shown}`);
    stopThen(killSignal, start);
  };
  const watcher = new FileWatcher(() => {
    clearTimeout(timer);
    timer = setTimeout(restart, SETTLE_DELAY);
  });

  function start(): void {
    if (trees.length === 0) {
      watcher.forgetFiles();
      const named = [words[0], ...optionValues('--env-file'), ...optionValues('--env-file-if-exists')];
      for (const path of named) watcher.addFile(absolute(path));
    }
    const args = [`--report-files=${REPORT_FD}`, ...withoutWatchFlags(process.execArgv), ...words];
    const stdio = ['inherit', 'inherit', 'inherit', 'pipe', ...(channel ? ['ipc'] : [])];
    child = childProcess.spawn(process.execPath, args, { stdio });
    let partial = '';
    child.stdio?.[REPORT_FD]?.setEncoding('utf8').on('data', (text: string) => {
      const paths = (partial + text).split('\0');
      partial = paths.pop() ?? '';
      if (trees.length === 0) for (const path of paths) watcher.addFile(path);
    });
    child.on('message', (message: unknown) => channel?.call(process, message));
    child.on('exit', (code: number | null) => {
      const next = afterExit;
      child = afterExit = undefined;
      const waiting = `running ${shown}. Waiting for file changes before restarting...`;
      if (next !== undefined) next();
      else if (code === 0) say('blue', `Completed ${waiting}`);
      else say('red', `Failed ${waiting}`);
    });
  }

  for (const tree of trees) watcher.addTree(tree);
  if (channel) process.on('message', (message: unknown) => child?.connected && child.send?.(message));
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      clearTimeout(timer);
      stopThen(signal, () => process.exit(0));
    });
  }
  start();
}
