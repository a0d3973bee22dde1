import { load } from 'eddy:library';
import { writeStandard } from 'native:process';

function log(...values: unknown[]): void {
  const words = values.map((value) => (typeof value === 'string' ? value : load('util/inspect').inspect(value)));
  writeStandard(1, `${words.join(' ')}\n`);
}

Object.assign(globalThis, { console: { log } });
