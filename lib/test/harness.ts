// Ties a run to the process: stray errors, signals, the exit code and the end of the loop.
import { load } from 'eddy:library';
import { setImmediate } from '../loop/immediates.ts';
import { allLinked } from '../loop/timer-lists.ts';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { relative } from '../path/posix.ts';
import { process } from '../process/process.ts';
import { raiseUncaught } from '../process/uncaught.ts';
import { testFailure } from './failure.ts';
import { attachReporters } from './reporters/attach.ts';
import { Root } from './root.ts';
import { isChildRun, type Settings, settingsFromCommandLine } from './settings.ts';
import { currentStep, outsideTests, type Step } from './step.ts';
import type { Test } from './test.ts';

type Origin = 'uncaughtException' | 'unhandledRejection';

const PATIENCE = 5000;
const LOOP_ENDED = 'Promise resolution is still pending but the event loop has already resolved';

/** The run that a `test()` outside any other test joins. */
let defaultRoot: Root | undefined;

function lateErrorMessage(step: Step | undefined, error: unknown, origin: Origin): string {
  const activity = `generated asynchronous activity after the test ended. This activity created the error "${String(error)}"`;
  if (step === undefined)
    return `Error: A resource ${activity} which triggered an ${origin} event, caught by the test runner.`;
  const { file = '', line, column } = (step.hook ?? step.test).place ?? {};
  const who = step.hook ? `Test hook "${step.hook.name}"` : `Test "${step.test.name}"`;
  const where = `${relative(step.test.root.settings.cwd, file)}:${line}:${column}`;
  return `Error: ${who} at ${where} ${activity} and would have caused the test to fail, but instead triggered an ${origin} event.`;
}

function runningLeaves(test: Test): Test[] {
  const running = test.children.filter(({ state }) => state === 'running');
  return running.length === 0 && test.parent !== undefined ? [test] : running.flatMap(runningLeaves);
}

export class Harness {
  readonly root: Root;
  readonly #listeners: [event: string, listener: (error: unknown) => void][] = [];
  #reportersDone: () => Promise<unknown> = async () => {};
  #globalTeardown: (() => unknown) | undefined;
  #isReady = false;
  #hasRunHooks = false;
  #eventsAtLoopEnd = -1;
  #closing: Promise<void> | undefined;

  constructor(settings: Settings, concurrency?: number) {
    this.root = new Root(settings, concurrency);
    this.#listen('uncaughtException', (error) => this.#onStrayError(error, 'uncaughtException'));
    this.#listen('unhandledRejection', (error) => this.#onStrayError(error, 'unhandledRejection'));
    this.#listen('beforeExit', () => this.#onLoopEnd());
    if (settings.coverage !== undefined)
      this.root.coverage = new (load('test/coverage/collector').Coverage)(settings, settings.coverage);
  }

  #listen(event: string, listener: (error: unknown) => void): void {
    this.#listeners.push([event, listener]);
    process.on(event, listener);
  }

  /** For a run that speaks for the whole process. */
  ownProcess(): void {
    const { root } = this;
    root.stream.on('test:summary', ({ success }) => {
      if (!success) process.exitCode = 1;
    });
    const attaching = attachReporters(root.stream, this.crash).then((done) => {
      this.#reportersDone = done;
    }, this.crash);
    void root.hold(attaching);
    if (root.settings.forceExit) root.onDrained = () => this.#exitAfterReport();
    if (root.settings.runsFiles)
      for (const signal of ['SIGINT', 'SIGTERM']) this.#listen(signal, () => this.#onInterrupt());
  }

  /** For a failure of the run itself, which no reporter could show. */
  readonly crash = (error: unknown): Promise<never> => {
    this.#isReady = false;
    outsideTests(() => raiseUncaught(error));
    return new Promise(() => {});
  };

  /** Runs the global set-up. No test starts before it is done. */
  async prepare(): Promise<void> {
    const { globalSetup, cwd } = this.root.settings;
    if (globalSetup !== undefined && !isChildRun()) {
      const hooks = await load('test/importing').importGlobalHooks(globalSetup, cwd);
      await hooks.globalSetup?.();
      this.#globalTeardown = hooks.globalTeardown;
    }
    await undefined;
    this.#isReady = true;
  }

  #onStrayError(error: unknown, origin: Origin): void {
    const step = currentStep();
    if (step === undefined && (!this.#isReady || this.root.state !== 'running')) throw error;
    // With two runs in one process, each hears every error.
    if (step !== undefined && step.test.root !== this.root) return;
    if (step === undefined || step.isOver) this.root.complain(lateErrorMessage(step, error, origin));
    else if (step.hook === undefined) step.test.interrupt(testFailure(error, origin));
    else step.end(testFailure(error, origin));
  }

  /** A test may be waiting for something that does not hold the loop, so it is given time before it counts as stuck. */
  #awaitsTests(): boolean {
    const { root } = this;
    const hasTimers = !allLinked().next().done;
    if (root.isIdle || (root.eventCount === this.#eventsAtLoopEnd && !hasTimers)) return false;
    this.#eventsAtLoopEnd = root.eventCount;
    const timer = setTimeout(() => {}, PATIENCE);
    void root.drained().then(() => clearTimeout(timer));
    return true;
  }

  #onLoopEnd(): void {
    if (this.#awaitsTests()) return;
    if (this.#hasRunHooks) {
      void this.close();
      return;
    }
    // The hooks may start work of their own, or never finish. Either way the loop ends once more.
    this.#hasRunHooks = true;
    void this.root.runAfterHooks();
    setImmediate(() => {});
  }

  #onInterrupt(): void {
    const tests = runningLeaves(this.root).map(({ identity }) => identity);
    if (tests.length > 0) this.root.publish('test:interrupted', { tests });
    this.root.abandon();
    process.exitCode = this.root.settings.watch ? process.exitCode : 1;
    void this.#exitAfterReport();
  }

  async #exitAfterReport(): Promise<void> {
    await this.close();
    await this.#reportersDone();
    process.exit();
  }

  close(): Promise<void> {
    this.#closing ??= (async () => {
      for (const [event, listener] of this.#listeners) process.off(event, listener);
      if (this.#globalTeardown !== undefined) await this.#globalTeardown();
      this.root.close(LOOP_ENDED, !this.root.settings.watch);
    })();
    return this.#closing;
  }
}

export function setDefaultRoot(root: Root): void {
  defaultRoot = root;
}

/** The test or suite that the running code belongs to. */
export function currentTest(): Test {
  const step = currentStep();
  if (step !== undefined) return step.test;
  if (defaultRoot === undefined) {
    const harness = new Harness(settingsFromCommandLine());
    defaultRoot = harness.root;
    harness.ownProcess();
    void defaultRoot.hold(harness.prepare().catch(harness.crash));
  }
  return defaultRoot;
}
