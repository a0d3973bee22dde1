// A test file that runs in a process of its own. Its tests are reported as if they were this process's.
import type { Buffer } from '../buffer/buffer.ts';
import { StringDecoder } from '../buffer/string-decoder.ts';
import { once } from '../events/once.ts';
import childProcess from '../node/child_process.ts';
import { resolve } from '../path/posix.ts';
import { process } from '../process/process.ts';
import type { EventData, TestEvent } from './events.ts';
import { testFailure } from './failure.ts';
import type { Limits } from './options.ts';
import { reportReady } from './report.ts';
import type { Root } from './root.ts';
import { Test } from './test.ts';
import { receive } from './wire.ts';

export interface Launch extends Limits {
  /** The whole command line for one file. */
  argumentsFor(file: string): string[];
  env: Record<string, string | undefined>;
  /** The ids that running files hold, from 1 up. */
  workerIds: Set<number>;
  /** In watch mode: told of each file that a test file loads. */
  onDependency?(testFile: string, path: string): void;
}

interface Pipe extends AsyncIterable<Buffer> {
  setEncoding(encoding: 'utf8'): AsyncIterable<string>;
}

export const DEPENDENCY_FD = 3;
/** These follow the order in which things happen, so they wait for nothing. */
const UNORDERED = new Set(['test:enqueue', 'test:dequeue', 'test:complete', 'test:log']);

/** Yields whole records, each with its terminator. */
async function* split(chunks: AsyncIterable<string>, terminator: string): AsyncGenerator<string> {
  let partial = '';
  for await (const chunk of chunks) {
    const records = chunk.split(terminator);
    records[0] = partial + records[0];
    partial = records.pop() as string;
    for (const record of records) yield record + terminator;
  }
  if (partial !== '') yield partial + terminator;
}

export class FileTest extends Test {
  readonly #launch: Launch;
  readonly #path: string;
  readonly #held: TestEvent[] = [];
  #hasResults = false;
  #hasFailures = false;

  constructor(root: Root, file: string, launch: Launch) {
    const path = resolve(root.settings.cwd, file);
    super(root, { name: file, place: { line: 1, column: 1, file: path }, signal: launch.signal });
    this.#launch = launch;
    this.#path = path;
  }

  override get isFile(): boolean {
    return true;
  }

  protected override get timeLimit(): number {
    return Number.POSITIVE_INFINITY;
  }

  #onEvent(type: string, data: Partial<EventData>): void {
    if (type === 'test:plan' && data.nesting === 0) return;
    if (this.state === 'ended') return;
    this.#hasResults ||= type === 'test:pass' || type === 'test:fail';
    this.#hasFailures ||= type === 'test:fail' && data.todo === undefined;
    if (type !== 'test:stdout' && type !== 'test:stderr') data.entryFile = this.#path;
    if (UNORDERED.has(type)) this.root.publish(type, data);
    else this.#held.push({ type, data: data as EventData });
    reportReady(this.root);
  }

  async #readOutput(stdout: AsyncIterable<Buffer>): Promise<void> {
    const decoder = new StringDecoder();
    for await (const item of receive(stdout)) {
      if ('type' in item) this.#onEvent(item.type, item.data);
      else this.#onEvent('test:stdout', { file: this.name, message: decoder.write(item) });
    }
  }

  async #readErrors(stderr: AsyncIterable<string>): Promise<void> {
    for await (const message of split(stderr, '\n')) {
      // Whoever debugs the file needs its address now.
      if (/^(Debugger (listening|attached)|For help, see)/.test(message)) process.stderr.write(message);
      else this.#onEvent('test:stderr', { file: this.name, message });
    }
  }

  async #readDependencies(paths: AsyncIterable<string>): Promise<void> {
    for await (const path of split(paths, '\0')) this.#launch.onDependency?.(this.name, path.slice(0, -1));
  }

  protected override async body(): Promise<void> {
    const { argumentsFor, env, workerIds, onDependency } = this.#launch;
    let workerId = 1;
    while (workerIds.has(workerId)) workerId++;
    workerIds.add(workerId);
    const child = childProcess.spawn(process.execPath, argumentsFor(this.name), {
      cwd: this.root.settings.cwd,
      env: { ...env, NODE_TEST_CONTEXT: 'child-v8', NODE_TEST_WORKER_ID: String(workerId) },
      stdio: new Array(onDependency ? DEPENDENCY_FD + 1 : DEPENDENCY_FD).fill('pipe'),
    });
    this.signal.addEventListener('abort', () => child.kill());
    const [, stdout, stderr, dependencies] = child.stdio as unknown as Pipe[];
    try {
      const [[exitCode, signal]] = await Promise.all([
        once(child, 'exit'),
        this.#readOutput(stdout),
        this.#readErrors(stderr.setEncoding('utf8')),
        dependencies && this.#readDependencies(dependencies.setEncoding('utf8')),
      ]);
      if (exitCode === 0) return;
      throw Object.assign(testFailure('test failed', this.#hasFailures ? 'subtestsFailed' : 'testCodeFailure'), {
        exitCode,
        signal,
      });
    } finally {
      workerIds.delete(workerId);
    }
  }

  override reportOutput(): boolean {
    for (const { type, data } of this.#held.splice(0)) {
      if (type === 'test:pass' || type === 'test:fail') this.root.publishResult(type, data);
      else this.root.publish(type, data);
    }
    return this.#hasResults && (this.failure === undefined || this.failure.failureType === 'subtestsFailed');
  }
}
