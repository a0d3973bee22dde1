// The root of a run: it holds the settings, counts the results and closes the report.
import { load } from 'eddy:library';
import { nextTick } from '../loop/ticks.ts';
import { process } from '../process/process.ts';
import type { Attempts } from './attempts.ts';
import type { Coverage } from './coverage/collector.ts';
import { type Counts, type EventData, publish, TestsStream } from './events.ts';
import { isCancellation, testFailure } from './failure.ts';
import type { Declaration } from './options.ts';
import { reportReady } from './report.ts';
import { shuffler } from './selection.ts';
import { isChildRun, type Settings } from './settings.ts';
import { Suite } from './suite.ts';
import { now, Test } from './test.ts';

const noCounts = (): Counts =>
  Object.assign(Object.create(null), {
    tests: 0,
    failed: 0,
    passed: 0,
    cancelled: 0,
    skipped: 0,
    todo: 0,
    topLevel: 0,
    suites: 0,
  });

function categoryOf({ skip, todo, details: { error } }: EventData): keyof Counts {
  if (skip !== undefined) return 'skipped';
  if (todo !== undefined) return 'todo';
  if (error === undefined) return 'passed';
  return isCancellation(error) ? 'cancelled' : 'failed';
}

export class Root extends Test {
  readonly settings: Settings;
  readonly stream = new TestsStream();
  readonly honorsOnly: boolean;
  readonly shuffle: ReturnType<typeof shuffler> | undefined;
  readonly attempts: Attempts | undefined;
  /** The file whose top-level code is declaring tests. */
  entryFile: string | undefined = process.argv[1];
  coverage: Coverage | undefined;
  lastId = 0;
  eventCount = 0;
  /** Called when every test so far has ended and the `after` hooks have run. */
  onDrained = (): void => {};
  #counts = noCounts();
  #success = true;
  #startedAt = now();
  #holds = 0;
  /** How many children have been through selection. */
  #queued = 0;

  constructor(settings: Settings, concurrency = 1) {
    super(undefined, { name: '<root>', place: undefined });
    this.settings = settings;
    this.concurrency = concurrency;
    this.state = 'running';
    this.wantsOnly = settings.only;
    // A file that runs among others cannot know whether they use `only`.
    this.honorsOnly = settings.only || !isChildRun();
    this.shuffle = settings.randomSeed === undefined ? undefined : shuffler(settings.randomSeed);
    this.attempts =
      settings.rerunFile === undefined
        ? undefined
        : new (load('test/attempts').Attempts)(settings.rerunFile, settings.cwd);
  }

  protected override get inheritedConcurrency(): number {
    return 1;
  }

  /** Starts no more tests until `work` is done. */
  async hold(work: unknown): Promise<void> {
    this.#holds++;
    try {
      await work;
    } finally {
      this.#holds--;
    }
    if (this.#holds > 0) return;
    this.shuffle?.(this.children, this.#queued);
    while (this.#queued < this.children.length && this.#holds === 0) super.enqueue(this.children[this.#queued++]);
    reportReady(this);
    this.startChildren();
  }

  /** An `only` further down the file must be seen before the first test starts. */
  protected override enqueue(): void {
    void this.hold(undefined);
  }

  protected override mayStart(child: Test): boolean {
    return this.#holds === 0 && child !== this.children[this.#queued];
  }

  /** Makes a test or suite under `parent`, or under the root if that has ended. Resolves when it has run. */
  declare(Kind: typeof Test | typeof Suite, parent: Test, declaration: Declaration): Promise<void> {
    const isLate = parent.state === 'ended' || parent.state === 'ending';
    const test = new Kind(isLate ? this : parent, declaration);
    if (isLate)
      test.fail(testFailure('test could not be started because its parent finished', 'parentAlreadyFinished'));
    if (test.only && this.settings.forbidOnly)
      test.fail(testFailure("'only' is forbidden by --test-forbid-only", 'testCodeFailure'));
    if (test instanceof Suite && test.failure === undefined) {
      const declaring = test.declareTests();
      if (parent === this || parent.state === 'waiting') void this.hold(declaring);
    }
    test.parent?.add(test);
    // A suite's function may await its tests, which cannot run before it returns.
    return parent.type === 'suite' ? Promise.resolve() : test.ended;
  }

  /** Resolves when every test declared so far has ended. */
  async drained(): Promise<void> {
    for (const child of this.children) await child.ended;
  }

  protected override onIdle(): void {
    // A file may declare more tests once it has awaited these.
    nextTick(async () => {
      if (!this.isIdle || this.#holds > 0) return;
      await this.runAfterHooks();
      this.onDrained();
    });
  }

  async runAfterHooks(): Promise<void> {
    this.fail(await this.runHooks(this.hooks.after));
  }

  publish(type: string, data?: Partial<EventData>): void {
    this.eventCount++;
    if (this.state !== 'ended') publish(this.stream, type, data);
  }

  publishResult(type: string, result: Partial<EventData>): void {
    const data = result as EventData;
    const counts = this.#counts;
    if (data.nesting === 0) data.testNumber = ++counts.topLevel;
    if (data.details.type === 'suite') {
      counts.suites++;
    } else {
      counts.tests++;
      counts[categoryOf(data)]++;
    }
    if (type === 'test:fail' && data.todo === undefined) this.#success = false;
    this.attempts?.record(type, data);
    this.publish(type, data);
  }

  /** Something went wrong that belongs to no running test. */
  complain(message: string): void {
    this.diagnostics.push(message);
    this.#success = false;
  }

  /** A failed `after` hook has no test to fail, so it is reported as one. */
  #reportHookFailure(): void {
    const { failure } = this;
    if (failure === undefined || (this.#counts.tests > 0 && failure.message.includes('before hook'))) return;
    const place = [...this.hooks.after, ...this.hooks.before].find(({ outcome }) => outcome)?.place;
    const about = { name: place?.file ?? this.name, nesting: 0, ...place };
    this.publish('test:start', { ...about });
    this.publishResult('test:fail', { ...about, details: { duration_ms: 0, type: 'test', error: failure } });
    this.failure = undefined;
  }

  /** Ends one round of the report. Watch mode has many. */
  summarize(): void {
    this.#reportHookFailure();
    const say = (message: string, level: EventData['level'] = 'info'): void =>
      this.publish('test:diagnostic', { nesting: 0, message, level });
    const coverage = this.coverage?.finish((message) => this.complain(message));
    const counts = this.#counts;
    const duration = Number((now() - this.#startedAt).toFixed(6));
    this.publish('test:plan', { nesting: 0, count: counts.topLevel });
    if (this.settings.randomSeed !== undefined && !isChildRun())
      say(`Randomized test order seed: ${this.settings.randomSeed}`);
    for (const message of this.diagnostics.splice(0)) say(message);
    const { tests, suites, passed: pass, failed: fail, cancelled, skipped, todo } = counts;
    if (!isChildRun() || this.settings.runsFiles) {
      for (const row of Object.entries({ tests, suites, pass, fail, cancelled, skipped, todo, duration_ms: duration }))
        say(row.join(' '));
    }
    for (const shortfall of coverage?.shortfalls ?? []) {
      say(shortfall, 'error');
      this.#success = false;
    }
    if (coverage !== undefined) this.publish('test:coverage', { nesting: 0, summary: coverage.summary });
    if (!isChildRun()) this.attempts?.save();
    this.publish('test:summary', {
      success: this.#success,
      counts,
      duration_ms: duration,
      file: this.settings.runsFiles ? undefined : this.entryFile,
    });
    this.restartCounts();
  }

  restartCounts(): void {
    this.#counts = noCounts();
    this.#success = true;
    this.#startedAt = now();
  }

  /** Stops every test, and reports no more of them. */
  abandon(): void {
    this.reported.children = this.children.length;
    this.#success = this.settings.watch;
  }

  /** Cancels what is left, and ends the stream of events. */
  close(reason: string, withSummary = true): void {
    if (this.state !== 'running') return;
    this.state = 'ending';
    this.cancelChildren(reason);
    reportReady(this);
    if (withSummary) this.summarize();
    this.state = 'ended';
    this.stream.push(null);
  }
}
