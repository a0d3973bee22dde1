// Connects the reporters that the command line names to their destinations.
import { load } from 'eddy:library';
import { optionValues } from 'native:engine';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors.ts';
import { process } from '../../process/process.ts';
import type { Writable } from '../../stream/writable.ts';
import type { TestsStream } from '../events.ts';

type OnError = (error: unknown) => void;

const BUILT_IN: Record<string, (() => unknown) | undefined> = Object.assign(Object.create(null), {
  spec: () => load('test/reporters/spec').spec(),
  tap: () => load('test/reporters/tap').tap,
  dot: () => load('test/reporters/dot').dot,
  junit: () => load('test/reporters/junit').junit,
  lcov: () => load('test/reporters/lcov').lcov(),
});

async function importReporter(name: string): Promise<unknown> {
  const exported = await load('test/importing').importFrom(name, process.cwd());
  const reporter = (exported.default ?? exported) as new () => unknown;
  if (typeof reporter === 'function' && Object.hasOwn(reporter.prototype ?? {}, 'constructor')) return new reporter();
  if (typeof reporter !== 'function' && !('pipe' in Object(reporter))) {
    throw ERR_INVALID_ARG_TYPE('Reporter', ['function', 'stream'], reporter);
  }
  return reporter;
}

function chosenPairs(): [reporter: string, destination: string][] {
  const reporters = optionValues('--test-reporter');
  const destinations = optionValues('--test-reporter-destination');
  if (reporters.length === 0 && destinations.length === 0) reporters.push('spec');
  if (reporters.length === 1 && destinations.length === 0) destinations.push('stdout');
  if (reporters.length !== destinations.length) {
    throw ERR_INVALID_ARG_VALUE(
      '--test-reporter',
      reporters,
      "must match the number of specified '--test-reporter-destination'",
    );
  }
  return reporters.map((reporter, i) => [reporter, destinations[i]]);
}

/** Resolves when all is written. */
function connect(events: TestsStream, reporter: unknown, destination: string, onError: OnError): Promise<unknown> {
  const isStandard = destination === 'stdout' || destination === 'stderr';
  const output = isStandard
    ? process[destination]
    : (load('node/fs').default.createWriteStream(destination) as Writable);
  // Each reporter reads at its own pace, from a copy.
  const copy = events.pipe(new (load('node/stream').default.PassThrough)({ objectMode: true }));
  const text = load('stream/compose').compose(copy, reporter);
  text.on('error', onError);
  if (!isStandard) output.on('error', onError);
  text.pipe(output, { end: !isStandard });
  return new Promise((resolve) => (isStandard ? text.once('end', resolve) : output.once('close', resolve)));
}

/** Resolves with a function that waits for the reporters to finish. */
export async function attachReporters(events: TestsStream, onError: OnError): Promise<() => Promise<unknown>> {
  if (process.env.NODE_TEST_CONTEXT === 'child-v8') {
    load('test/wire').sendToParent(events);
    return async () => {};
  }
  const pairs = process.env.NODE_TEST_CONTEXT === 'child' ? [['tap', 'stdout']] : chosenPairs();
  const reporters: unknown[] = [];
  for (const [name] of pairs) reporters.push(BUILT_IN[name]?.() ?? (await importReporter(name)));
  const written = reporters.map((reporter, i) => connect(events, reporter, pairs[i][1], onError));
  return () => Promise.all(written);
}
