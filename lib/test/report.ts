// Tests end in any order. Their results are reported in the order in which they were declared.
import type { Details, EventData } from './events.ts';
import type { Test } from './test.ts';

function resultOf(test: Test): Partial<EventData> {
  const { parent, failure, root, skip, todo, expectedFailure } = test;
  const details: Details = Object.assign(Object.create(null), { duration_ms: test.duration, type: test.type });
  const result: Partial<EventData> = { ...test.identity, testNumber: test.number, details };
  if (failure !== undefined) details.error = failure;
  if (parent !== undefined && parent !== root)
    details.classname = result.classname = parent.fullName.replaceAll(' > ', '.');
  if (root.attempts !== undefined) details.attempt = root.attempts.number;
  if (test.passedOnAttempt !== undefined) details.passed_on_attempt = test.passedOnAttempt;
  if (skip !== undefined) result.skip = skip;
  else if (todo !== undefined) result.todo = todo;
  else if (expectedFailure !== undefined) result.expectFailure = expectedFailure.label;
  return result;
}

export function announceEnd(test: Test): void {
  const result = resultOf(test);
  Object.assign(result.details as Details, { passed: test.failure === undefined });
  test.root.publish('test:complete', result);
}

function reportStart(test: Test): void {
  if (test.parent === undefined || test.reported.started) return;
  reportStart(test.parent);
  test.reported.started = true;
  test.root.publish('test:start', test.identity);
}

function reportResult(test: Test): void {
  const { root, nesting, place } = test;
  reportStart(test);
  const count = test.children.filter(({ state }) => state !== 'unselected').length;
  if (count > 0) root.publish('test:plan', { nesting: nesting + 1, count, ...place });
  root.publishResult(test.failure === undefined ? 'test:pass' : 'test:fail', resultOf(test));
  for (const message of test.diagnostics)
    root.publish('test:diagnostic', { nesting, message, level: 'info', ...place });
}

/** Reports every result under `test` that no earlier one holds back. */
export function reportReady(test: Test): void {
  const { children, reported } = test;
  while (reported.children < children.length) {
    const child = children[reported.children];
    if (child.state !== 'unselected') reportReady(child);
    const isReplaced = child.reportOutput();
    if (child.state !== 'ended' && child.state !== 'unselected') return;
    reported.children++;
    if (child.state === 'ended' && !isReplaced) reportResult(child);
  }
}
