import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { addHook, register } from '../test/context.ts';
import { currentTest } from '../test/harness.ts';
import { type Body, declare, type Limits, type TestOptions } from '../test/options.ts';
import { callerPlace, currentStep, type HookName } from '../test/step.ts';
import { Suite } from '../test/suite.ts';
import { Test } from '../test/test.ts';

function declarer(Kind: typeof Test, overrides?: TestOptions) {
  return function test(...args: unknown[]): Promise<void> {
    const parent = currentTest();
    return parent.root.declare(Kind, parent, declare(args, overrides, callerPlace()));
  };
}

function withShorthands(Kind: typeof Test) {
  const shorthands = ['expectFailure', 'skip', 'todo', 'only'].map((name) => [name, declarer(Kind, { [name]: true })]);
  return Object.assign(declarer(Kind), Object.fromEntries(shorthands)) as ReturnType<typeof declarer>;
}

const hook = (name: HookName) => (fn?: Body, options?: Limits) =>
  addHook(currentTest(), name, fn, options, callerPlace());

const test = withShorthands(Test);
const suite = withShorthands(Suite);

Object.assign(test, {
  after: hook('after'),
  afterEach: hook('afterEach'),
  before: hook('before'),
  beforeEach: hook('beforeEach'),
  describe: suite,
  getTestContext: () => currentStep()?.test.context,
  it: test,
  suite,
  test,
  assert: { __proto__: null, register },
});

export default defineLazy(test, {
  run: () => load('test/run').run,
  mock: () => new (load('test/mock/tracker').MockTracker)(),
  snapshot: () => load('test/snapshots').snapshot,
});
