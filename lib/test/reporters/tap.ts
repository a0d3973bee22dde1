// The Test Anything Protocol, with details in YAML.
import { load } from 'eddy:library';
import { inspect } from '../../util/inspect.ts';
import { isDate, isNativeError } from '../../util/types.ts';
import type { EventData, Mark, TestEvent } from '../events.ts';
import { describeSafely, wrapsThrown } from '../failure.ts';

const ESCAPES: Record<string, string> = {
  '\b': '\\b',
  '\f': '\\f',
  '\t': '\\t',
  '\n': '\\n',
  '\r': '\\r',
  '\v': '\\v',
};
const ONE_LINE = { breakLength: Number.POSITIVE_INFINITY };

const indent = (nesting: number): string => '    '.repeat(nesting);
const isError = (value: unknown): value is Error => isNativeError(value) || value instanceof Error;

function escaped(text: unknown): string {
  return String(text)
    .replace(/[\b\f\t\n\r\v]/g, (character) => ESCAPES[character])
    .replace(/[\\#]/g, '\\$&');
}

function directiveOf({ skip, todo, expectFailure }: EventData): string {
  const marks: [string, Mark][] = [
    ['SKIP', skip],
    ['TODO', todo],
    ['EXPECTED FAILURE', expectFailure],
  ];
  const [word, reason] = marks.find(([, mark]) => mark !== undefined) ?? [];
  return word === undefined ? '' : ` # ${word}${typeof reason === 'string' ? ` ${escaped(reason)}` : ''}`;
}

const block = (key: string, lines: string[]): string[] => [`${key}: |-`, ...lines.map((line) => `  ${line}`)];

function yaml(key: string, value: unknown, ancestors: unknown[] = []): string[] {
  if (value === undefined) return [];
  if (value === null) return [`${key}: ~`];
  if (typeof value === 'string' && value.includes('\n')) return block(key, value.split(/\r?\n/));
  if (typeof value !== 'object' || isDate(value)) return [`${key}: ${inspect(value, ONE_LINE)}`];
  if (ancestors.includes(value)) return [`${key}: <Circular>`];
  const inner = [...ancestors, value];
  const lines = isError(value)
    ? errorYaml(value, inner)
    : Object.entries(value).flatMap(([name, item]) => yaml(name, item, inner));
  return [`${key}:`, ...lines.map((line) => `  ${line}`)];
}

function errorYaml(error: Error, ancestors: unknown[]): string[] {
  const cause = wrapsThrown(error) ? error.cause : undefined;
  const source = (isError(cause) ? cause : error) as Error & Record<string, unknown>;
  const own = Object.entries(error).filter(([key]) => key !== 'cause' && key !== 'code');
  const isAssertion = 'expected' in source && 'actual' in source;
  const fields = {
    ...Object.fromEntries(own),
    error: source.message ?? '<unknown error>',
    code: source.code ?? Reflect.get(error, 'code'),
    name: source.name === 'Error' ? undefined : source.name,
    ...(isAssertion ? { expected: source.expected, actual: source.actual, operator: source.operator } : {}),
  };
  const frames = String(source.stack).match(/(?<=^ +at ).+/gm);
  const lines = Object.entries(fields).flatMap(([key, value]) => yaml(key, value, ancestors));
  return frames === null ? lines : [...lines, ...block('stack', frames)];
}

function detailsOf({ details: { duration_ms, type, error }, nesting, file, line, column }: EventData): string {
  const lines = ['---', ...yaml('duration_ms', duration_ms), ...yaml('type', type)];
  if (error !== undefined && file !== undefined) lines.push(...yaml('location', `${file}:${line}:${column}`));
  if (error !== undefined)
    lines.push(...(isError(error) ? errorYaml(error, [error]) : yaml('error', describeSafely(error))));
  return [...lines, '...'].map((text) => `${indent(nesting)}  ${text}\n`).join('');
}

function chunksOf({ type, data }: TestEvent): string[] {
  switch (type) {
    case 'test:start':
      return [`${indent(data.nesting)}# Subtest: ${escaped(data.name)}\n`];
    case 'test:pass':
    case 'test:fail': {
      const verdict = `${type === 'test:pass' ? 'ok' : 'not ok'} ${data.testNumber}`;
      return [`${indent(data.nesting)}${verdict} - ${escaped(data.name)}${directiveOf(data)}\n`, detailsOf(data)];
    }
    case 'test:plan':
      return [`${indent(data.nesting)}1..${data.count}\n`];
    case 'test:stdout':
    case 'test:stderr':
      return data.message
        .split(/\r?\n/)
        .filter(Boolean)
        .map((line) => `# ${escaped(line)}\n`);
    case 'test:log':
    case 'test:diagnostic':
      return [`${indent(data.nesting)}# ${escaped(data.message)}\n`];
    case 'test:coverage':
      return [load('test/coverage/table').coverageTable(data.summary, '# ', false)];
    case 'test:interrupted':
      return data.tests.map(
        ({ name, file, line, column }) =>
          `# Interrupted while running: ${escaped(name)} at ${file}:${line}:${column}\n`,
      );
    default:
      return [];
  }
}

export async function* tap(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  yield 'TAP version 13\n';
  for await (const event of events) yield* chunksOf(event);
}
