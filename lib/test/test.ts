// A node of the tree of tests: it runs its hooks and its function, and schedules its subtests.
import { load } from 'eddy:library';
import { AbortController } from '../events/abort.ts';
import { currentFrame } from '../loop/context.ts';
import { process } from '../process/process.ts';
import type { SuiteContext } from './context.ts';
import type { EventData, Mark, Place } from './events.ts';
import { type TestFailure, testFailure, wrapsThrown } from './failure.ts';
import type { MockTracker } from './mock/tracker.ts';
import * as options from './options.ts';
import { Plan } from './plan.ts';
import { announceEnd, reportReady } from './report.ts';
import type { Root } from './root.ts';
import { isSelected } from './selection.ts';
import { type Hook, type HookName, invoke, Step } from './step.ts';

const ONLY_NEEDS_FLAG = "'only' and 'runOnly' require the --test-only command-line option.";
const NO_TAGS: readonly string[] = Object.freeze([]);

export const now = (): number => Number(process.hrtime.bigint()) / 1e6;
const toMark = (given: unknown): Mark =>
  given === undefined || given === false ? undefined : (typeof given === 'string' && given) || true;

export class Test {
  readonly root: Root;
  readonly parent: Test | undefined;
  readonly name: string;
  readonly place: Place | undefined;
  /** The file that was run to declare it. */
  readonly entry: string | undefined;
  readonly id: number;
  readonly nesting: number;
  readonly tags: readonly string[];
  readonly children: Test[] = [];
  readonly diagnostics: string[] = [];
  readonly only: boolean | undefined;
  readonly expectedFailure: options.ExpectedFailure | undefined;
  /** Whether a test marked `only` is among its suites and their tests. */
  holdsOnly = false;
  /** Set by `runOnly()`. */
  wantsOnly = false;
  skip: Mark;
  todo: Mark;
  plan: Plan | undefined;
  mocks: MockTracker | undefined;
  failure: TestFailure | undefined;
  state: 'waiting' | 'running' | 'ending' | 'ended' | 'unselected' = 'waiting';
  number = 0;
  duration = 0;
  /** With --test-rerun-failures: the earlier attempt in which it passed. */
  passedOnAttempt: number | undefined;
  /** How far the ordered report has got. */
  readonly reported = { started: false, children: 0 };

  protected readonly declaration: options.Declaration;
  protected readonly frame = currentFrame();
  protected readonly timeout: number;
  protected readonly hooks: Record<HookName, Hook[]> = { before: [], after: [], beforeEach: [], afterEach: [] };
  protected concurrency: number;
  readonly step: Step = new Step(this);
  readonly #ended = Promise.withResolvers<void>();
  #controller: AbortController | undefined;
  #context: SuiteContext | undefined;
  #startedAt: number | undefined;
  #nextChild = 0;
  #activeChildren = 0;
  #numberedChildren = 0;
  #idle: PromiseWithResolvers<void> | undefined;

  constructor(parent: Test | undefined, declaration: options.Declaration) {
    options.validateLimits(declaration);
    this.parent = parent;
    this.root = parent?.root ?? (this as Test as Root);
    this.declaration = declaration;
    this.name = declaration.name;
    this.place = declaration.place;
    this.nesting = parent === undefined ? -1 : parent.nesting + 1;
    this.concurrency = options.readConcurrency(
      declaration.concurrency,
      parent?.inheritedConcurrency ?? 1,
      Number.POSITIVE_INFINITY,
    );
    this.timeout = declaration.timeout ?? parent?.timeout ?? Number.POSITIVE_INFINITY;
    this.tags = options.readTags(declaration.tags, parent?.tags ?? NO_TAGS);
    this.expectedFailure = options.readExpectedFailure(declaration.expectFailure) ?? parent?.expectedFailure;
    this.only = declaration.only === undefined ? undefined : Boolean(declaration.only);
    this.skip = toMark(declaration.skip);
    this.todo = toMark(declaration.todo) ?? (parent?.todo === undefined ? undefined : true);
    if (declaration.plan !== undefined) this.plan = new Plan(declaration.plan);
    this.entry = parent === undefined ? process.argv[1] : parent === this.root ? this.root.entryFile : parent.entry;
    this.id = parent === undefined ? 0 : ++this.root.lastId;
  }

  get type(): 'test' | 'suite' {
    return 'test';
  }

  /** A file is not subject to filters: the tests in it are. */
  get isFile(): boolean {
    return false;
  }

  protected get inheritedConcurrency(): number {
    return this.concurrency;
  }

  get signal() {
    this.#controller ??= new AbortController();
    if (this.state === 'ended') this.#controller.abort();
    return this.#controller.signal;
  }

  get context(): SuiteContext {
    const { SuiteContext, TestContext } = load('test/context');
    this.#context ??= this.type === 'suite' ? new SuiteContext(this) : new TestContext(this);
    return this.#context;
  }

  get fullName(): string {
    return this.nesting > 0 ? `${this.parent?.fullName} > ${this.name}` : this.name;
  }

  get ended(): Promise<void> {
    return this.#ended.promise;
  }

  /** What every event about this test says. */
  get identity(): Partial<EventData> {
    return {
      name: this.name,
      nesting: this.nesting,
      testId: this.id,
      parentId: this.parent?.id,
      tags: this.tags,
      ...this.place,
    };
  }

  /** The first failure is the one that counts. */
  fail(failure: TestFailure | undefined): void {
    this.failure ??= failure;
  }

  /** Fails the test now, without waiting for its function. */
  interrupt(failure: TestFailure): void {
    this.fail(failure);
    this.step.end(failure);
  }

  addHook(hook: Hook): void {
    this.hooks[hook.name].push(hook);
    if (hook.name === 'before' && this.state === 'running')
      void this.runHook(hook, this).then((failure) => this.fail(failure));
  }

  add(child: Test): void {
    this.children.push(child);
    this.plan?.count();
    if (child.only) this.#noteOnly();
    if ((child.only || this.wantsOnly) && !child.isFile && !this.root.honorsOnly)
      child.diagnostics.push(ONLY_NEEDS_FLAG);
    if (this.state !== 'waiting') this.enqueue(child);
  }

  #noteOnly(): void {
    if (this.type === 'test' && this.parent !== undefined) return;
    this.holdsOnly = true;
    if (this.parent !== undefined) this.parent.#noteOnly();
  }

  protected enqueue(child: Test): void {
    if (!this.admits(child)) child.#leaveOut();
    else this.root.publish('test:enqueue', { ...child.identity, type: child.type });
    this.#idle ??= Promise.withResolvers();
    this.startChildren();
  }

  protected admits(child: Test): boolean {
    return child.isFile || isSelected(child, this);
  }

  #leaveOut(): void {
    this.state = 'unselected';
    this.#ended.resolve();
  }

  protected startChildren(): void {
    while (
      this.#activeChildren < this.concurrency &&
      this.#nextChild < this.children.length &&
      this.state === 'running'
    ) {
      const child = this.children[this.#nextChild];
      if (!this.mayStart(child)) return;
      this.#nextChild++;
      if (child.state !== 'waiting') continue;
      child.number = ++this.#numberedChildren;
      this.#activeChildren++;
      void child.#run(this);
    }
    if (this.isIdle) this.onIdle();
  }

  protected mayStart(_child: Test): boolean {
    return true;
  }

  get isIdle(): boolean {
    return this.#activeChildren === 0 && this.#nextChild === this.children.length;
  }

  protected onIdle(): void {
    this.#idle?.resolve();
  }

  /** Resolves the first time that every subtest has ended. */
  protected async childrenEnded(): Promise<void> {
    await this.#idle?.promise;
  }

  protected runHook(hook: Hook, subject: Test): Promise<TestFailure | undefined> {
    if (hook.outcome !== undefined) return hook.outcome;
    const step = new Step(subject, hook);
    const outcome = step
      .run(() => invoke(hook.fn, subject.context), hook.frame, hook)
      .then(
        (failure) =>
          failure &&
          testFailure(wrapsThrown(failure) ? failure.cause : failure, 'hookFailed', `failed running ${hook.name} hook`),
      );
    if (hook.name === 'before' || hook.name === 'after') hook.outcome = outcome;
    return outcome;
  }

  /** Stops at the first hook that fails. */
  protected async runHooks(hooks: Hook[], subject: Test = this): Promise<TestFailure | undefined> {
    for (const hook of hooks) {
      const failure = await this.runHook(hook, subject);
      if (failure !== undefined) return failure;
    }
    return undefined;
  }

  /** The `beforeEach` hooks from the outermost in, or the `afterEach` hooks from the innermost out. */
  #eachHooks(name: 'beforeEach' | 'afterEach'): Hook[] {
    const outer = this.parent === undefined ? [] : this.parent.#eachHooks(name);
    return name === 'beforeEach' ? [...outer, ...this.hooks[name]] : [...this.hooks[name], ...outer];
  }

  protected get usesEachHooks(): boolean {
    return this.skip === undefined;
  }

  protected get timeLimit(): number {
    return Number.isFinite(this.timeout) || this.declaration.timeout ? this.timeout : this.root.settings.timeout;
  }

  protected async body(): Promise<void> {
    const { fn } = this.declaration;
    if (typeof fn === 'function' && this.skip === undefined) await invoke(fn, this.context);
    await this.childrenEnded();
    await this.plan?.check();
  }

  async #run(parent: Test): Promise<void> {
    this.state = 'running';
    this.#startedAt = now();
    this.root.publish('test:dequeue', { ...this.identity, type: this.type });
    const isDue = this.failure === undefined && (this.isFile || !this.root.attempts?.replay(this));
    const wrapped = isDue && this.usesEachHooks;
    if (isDue && parent.hooks.before.length > 0) this.fail(await parent.runHooks(parent.hooks.before));
    const setUp = wrapped && this.failure === undefined ? parent.#eachHooks('beforeEach') : [];
    if (setUp.length > 0) this.fail(await this.runHooks(setUp));
    if (isDue && this.failure === undefined) {
      const limits = { timeout: this.timeLimit, signal: this.declaration.signal };
      this.fail(await this.step.run(() => this.body(), this.frame, limits));
    }
    if (this.hooks.before.length > 0)
      this.fail(await this.runHooks(this.hooks.before.filter(({ outcome }) => outcome)));
    this.step.end();
    if (this.failure?.failureType === 'testTimeoutFailure' || this.failure?.failureType === 'testAborted')
      this.#controller?.abort();
    this.#judgeExpectedFailure();
    const tearDown = wrapped ? parent.#eachHooks('afterEach') : [];
    if (tearDown.length > 0) this.fail(await this.runHooks(tearDown));
    if (this.hooks.after.length > 0) this.fail(await this.runHooks(this.hooks.after));
    this.end();
    parent.#activeChildren--;
    parent.startChildren();
  }

  #judgeExpectedFailure(): void {
    const expected = this.expectedFailure;
    if (expected === undefined || this.skip !== undefined || this.children.length > 0 || this.type === 'suite') return;
    const { failure } = this;
    this.failure =
      failure === undefined ? testFailure('test was expected to fail but passed', 'expectedFailure') : undefined;
    if (failure === undefined || expected.match === undefined) return;
    try {
      load('assert/throws').throws.call(
        undefined,
        () => {
          throw wrapsThrown(failure) ? failure.cause : failure;
        },
        expected.match,
      );
    } catch (mismatch) {
      this.failure = testFailure(
        mismatch,
        'testCodeFailure',
        'The test failed, but the error did not match the expected validation',
      );
    }
  }

  /** Ends the subtests that are still waiting or running. */
  protected cancelChildren(reason: string): void {
    for (const child of this.children) {
      if (child.state === 'ended' || child.state === 'unselected') continue;
      if (child.state === 'waiting' && !this.admits(child)) {
        child.#leaveOut();
        continue;
      }
      child.number ||= ++this.#numberedChildren;
      child.interrupt(testFailure(reason, 'cancelledByParent'));
      child.end(reason);
    }
  }

  protected end(reason = 'test did not finish before its parent and was cancelled'): void {
    if (this.state === 'ended') return;
    this.state = 'ending';
    this.cancelChildren(reason);
    const failed = this.children.filter(
      (child) => child.state === 'ended' && child.failure && child.todo === undefined,
    ).length;
    if (failed > 0) this.fail(testFailure(`${failed} subtest${failed > 1 ? 's' : ''} failed`, 'subtestsFailed'));
    this.duration = this.#startedAt === undefined ? 0 : Number((now() - this.#startedAt).toFixed(6));
    this.#controller?.abort();
    this.mocks?.reset();
    this.state = 'ended';
    announceEnd(this);
    reportReady(this.root);
    this.#ended.resolve();
  }

  /** Sends the events that had to wait for the tests before this one. Returns true if they replace its own. */
  reportOutput(): boolean {
    return false;
  }
}
