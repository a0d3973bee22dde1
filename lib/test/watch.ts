// Watch mode: runs a test file again when it, or a file that it loaded, changes.
import { onAbort } from '../events/abort.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import fs from '../node/fs.ts';
import { dirname, join, resolve } from '../path/posix.ts';
import { testFailure } from './failure.ts';
import { FileTest, type Launch } from './file.ts';
import type { Root } from './root.ts';

/** An editor saves a file in several steps. */
const SETTLE_DELAY = 100;

/** Watches folders, so that it sees new files, and files that an editor replaces. */
class Changes {
  readonly #watchers = new Map<string, { close(): void }>();
  readonly #paths = new Set<string>();
  readonly #onSettled: (paths: string[]) => void;
  #timer: unknown;

  constructor(onSettled: (paths: string[]) => void) {
    this.#onSettled = onSettled;
  }

  watch(folder: string): void {
    if (this.#watchers.has(folder) || !fs.existsSync(folder)) return;
    const onEvent = (_: string, name: unknown): void => {
      this.#paths.add(join(folder, String(name)));
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#settle(), SETTLE_DELAY);
    };
    this.#watchers.set(folder, fs.watch(folder, onEvent) as { close(): void });
  }

  #settle(): void {
    const paths = [...this.#paths];
    this.#paths.clear();
    this.#onSettled(paths);
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.values()) watcher.close();
  }
}

/** Returns when the signal aborts. */
export async function watchFiles(root: Root, find: () => string[], given: Launch): Promise<void> {
  const { cwd } = root.settings;
  const loadedBy = new Map<string, Set<string>>();
  const due = new Set(find());
  let running: FileTest[] = [];
  let wake = (): void => {};

  const changes = new Changes((paths) => {
    const isAffected = (file: string): boolean => paths.some((path) => loadedBy.get(file)?.has(path) ?? true);
    for (const file of find().filter(isAffected)) due.add(file);
    for (const test of running) if (due.has(test.name)) test.interrupt(testFailure('a file changed', 'testAborted'));
    if (due.size > 0) wake();
  });
  const onDependency = (file: string, path: string): void => {
    loadedBy.get(file)?.add(path);
    changes.watch(dirname(path));
  };
  const launch = { ...given, onDependency };
  const stopListening = launch.signal && onAbort(launch.signal, () => wake());
  changes.watch(cwd);

  for (let round = 0; !launch.signal?.aborted; round++) {
    root.restartCounts();
    if (round > 0) root.publish('test:watch:restarted');
    running = [...due].map((file) => new FileTest(root, file, launch));
    due.clear();
    for (const test of running) {
      loadedBy.set(test.name, new Set());
      onDependency(test.name, resolve(cwd, test.name));
      root.add(test);
    }
    await root.drained();
    running = [];
    root.summarize();
    root.publish('test:watch:drained');
    if (due.size > 0 || launch.signal?.aborted) continue;
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  }
  stopListening?.();
  changes.close();
}
