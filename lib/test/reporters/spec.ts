// The default reporter: an indented outline, and then the failures in full.
import { load } from 'eddy:library';
import { relative } from '../../path/posix.ts';
import { process } from '../../process/process.ts';
import { Transform } from '../../stream/transform.ts';
import type { EventData, Place, TestEvent } from '../events.ts';
import { failureBlock, hasColors, indent, resultLine, tint } from './text.ts';

const LEVEL_COLORS = { info: 'blue', warn: 'yellow', error: 'red' };

class SpecReporter extends Transform {
  readonly #cwd = process.cwd();
  /** Tests that have started and have no line yet. */
  #unprinted: EventData[] = [];
  #failures: EventData[] = [];

  constructor() {
    super({ writableObjectMode: true });
  }

  #where({ file = '', line, column }: Place): string {
    return `${relative(this.#cwd, file)}:${line}:${column}`;
  }

  #result(result: EventData): string {
    const { error } = result.details;
    if (error !== undefined && error.failureType !== 'subtestsFailed') this.#failures.push(result);
    const parents = this.#unprinted.splice(0).filter(({ nesting }) => nesting < result.nesting);
    const headings = parents.map(({ name, nesting }) => `${indent(nesting)}▶ ${name}\n`);
    return `${headings.join('')}${indent(result.nesting)}${resultLine(result)}\n`;
  }

  #failureList(): string {
    const blocks = this.#failures
      .splice(0)
      .map((result) => (result.file ? `test at ${this.#where(result)}\n` : '') + failureBlock(result));
    return blocks.length === 0 ? '' : [`\n${tint('red', '✖ failing tests:')}\n`, ...blocks].join('\n');
  }

  #textOf({ type, data }: TestEvent): string {
    switch (type) {
      case 'test:start':
        this.#unprinted.push(data);
        return '';
      case 'test:pass':
      case 'test:fail':
        return this.#result(data);
      case 'test:stdout':
      case 'test:stderr':
        return data.message;
      case 'test:log':
      case 'test:diagnostic':
        return `${tint(LEVEL_COLORS[data.level] ?? 'blue', `${indent(data.nesting)}ℹ ${data.message}`)}\n`;
      case 'test:coverage':
        return load('test/coverage/table').coverageTable(data.summary, 'ℹ ', hasColors());
      case 'test:summary':
        return data.file === undefined ? this.#failureList() : '';
      case 'test:watch:restarted':
        return `\nRestarted at ${new Date().toLocaleString()}\n`;
      case 'test:interrupted': {
        const lines = data.tests.map(
          (test) => `${tint('yellow', `⚠ ${test.name}`)} ${tint('gray', `(${this.#where(test)})`)}\n`,
        );
        return `\n${tint('yellow', 'Interrupted while running:')}\n\n${lines.join('')}`;
      }
      default:
        return '';
    }
  }

  override _transform(event: TestEvent, _encoding: string, done: (error: null, text?: string) => void): void {
    done(null, this.#textOf(event) || undefined);
  }

  override _flush(done: (error: null, text?: string) => void): void {
    done(null, this.#failureList() || undefined);
  }
}

/** Works with or without `new`. */
export function spec(): Transform {
  return new SpecReporter();
}
