// A suite declares its tests at once, and runs them when its turn comes.
import { asFailure } from './failure.ts';
import type { Hook } from './step.ts';
import { Test } from './test.ts';

export class Suite extends Test {
  #declaring: Promise<void> | undefined;
  #isSetUp = false;

  override get type(): 'suite' {
    return 'suite';
  }

  /** Runs the suite's function. */
  declareTests(): Promise<void> {
    const { fn } = this.declaration;
    const declare = async (): Promise<unknown> => this.skip ?? fn?.call(this.context, this.context);
    this.#declaring = this.step.enter(this.frame, declare).then(
      () => {},
      (thrown) => this.fail(asFailure(thrown)),
    );
    return this.#declaring;
  }

  protected override get usesEachHooks(): boolean {
    return false;
  }

  protected override get timeLimit(): number {
    return this.timeout;
  }

  protected override mayStart(): boolean {
    return this.#isSetUp;
  }

  protected override enqueue(child: Test): void {
    if (this.#isSetUp) super.enqueue(child);
  }

  override addHook(hook: Hook): void {
    this.hooks[hook.name].push(hook);
  }

  protected override async body(): Promise<void> {
    await this.#declaring;
    this.fail(this.failure ?? (await this.runHooks(this.hooks.before)));
    if (this.failure !== undefined) return;
    this.root.shuffle?.(this.children);
    const declared = [...this.children];
    for (const child of declared) super.enqueue(child);
    this.#isSetUp = true;
    this.startChildren();
    await this.childrenEnded();
  }
}
