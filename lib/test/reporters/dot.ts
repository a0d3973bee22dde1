import { process } from '../../process/process.ts';
import type { EventData, TestEvent } from '../events.ts';
import { failureBlock, tint } from './text.ts';

const LEAST_WIDTH = 20;

/** One character for each test. */
export async function* dot(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const failures: EventData[] = [];
  let column = 0;
  for await (const { type, data } of events) {
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    if (type === 'test:fail') failures.push(data);
    yield type === 'test:pass' ? tint('green', '.') : tint('red', 'X');
    if (++column < Math.max(Number(Reflect.get(process.stdout, 'columns')) || 0, LEAST_WIDTH)) continue;
    column = 0;
    yield '\n';
  }
  yield '\n';
  if (failures.length > 0) yield `\n${tint('red', 'Failed tests:')}\n\n`;
  for (const failure of failures) yield failureBlock(failure);
}
