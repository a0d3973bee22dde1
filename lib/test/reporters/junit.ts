// JUnit's XML, as CI servers read it.
import { load } from 'eddy:library';
import type { EventData, TestEvent } from '../events.ts';
import { describeSafely } from '../failure.ts';

interface Element {
  tag: string;
  attributes: Record<string, unknown>;
  children: Child[];
}
type Child = Element | { comment: string } | string;

// biome-ignore lint/suspicious/noControlCharactersInRegex: XML cannot hold them, even escaped
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f]/g;

const escapeText = (text: string): string =>
  text.replace(FORBIDDEN, '\ufffd').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll(']]>', ']]&gt;');
const escapeAttribute = (text: string): string => escapeText(text).replaceAll('"', '&quot;').replaceAll('\n', '&#10;');
const element = (tag: string, attributes: Element['attributes'], children: Child[] = []): Element => ({
  tag,
  attributes,
  children,
});
const isElement = (child: Child): child is Element => typeof child === 'object' && 'tag' in child;

function toXml(node: Child, depth: number): string {
  if (typeof node === 'string') return `${escapeText(node)}\n`;
  const margin = '\t'.repeat(depth);
  if (!isElement(node))
    return `${margin}<!-- ${node.comment.replace(FORBIDDEN, '\ufffd').replaceAll('--', '&#45;&#45;')} -->\n`;
  const attributes = Object.entries(node.attributes).filter(([, value]) => value !== undefined);
  const opening = `${margin}<${node.tag}${attributes.map(([key, value]) => ` ${key}="${escapeAttribute(String(value))}"`).join('')}`;
  if (node.children.length === 0) return `${opening}/>\n`;
  return `${opening}>\n${node.children.map((child) => toXml(child, depth + 1)).join('')}${margin}</${node.tag}>\n`;
}

function resultElement(result: EventData, children: Child[]): Element {
  const { name, classname = 'test', file, skip, todo, details } = result;
  const time = (details.duration_ms / 1000).toFixed(6);
  const tests = children.filter(isElement);
  if (tests.length > 0) {
    const holds = (test: Element, tag: string): boolean =>
      test.children.some((child) => isElement(child) && child.tag === tag);
    const count = (tag: string, total: string): number =>
      tests.filter((test) => holds(test, tag) || test.attributes[total]).length;
    const totals = {
      tests: tests.length,
      failures: count('failure', 'failures'),
      skipped: count('skipped', 'skipped'),
    };
    const origin = {
      timestamp: new Date(Date.now() - details.duration_ms).toISOString(),
      hostname: load('node/os').default.hostname(),
    };
    return element('testsuite', { name, time, disabled: 0, errors: 0, ...totals, ...origin }, children);
  }
  if (skip !== undefined) children.push(element('skipped', { type: 'skipped', message: skip }));
  if (todo !== undefined) children.push(element('skipped', { type: 'todo', message: todo }));
  const { error } = details;
  if (error !== undefined) {
    const text = describeSafely(error, { breakLength: Number.POSITIVE_INFINITY });
    children.push(element('failure', { type: error.failureType, message: error.message?.trim() }, [text]));
  }
  return element('testcase', { name, time, classname, file }, children);
}

export async function* junit(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  yield '<?xml version="1.0" encoding="utf-8"?>\n<testsuites>\n';
  /** What has been gathered at each level of nesting for the test that is still open above it. */
  const levels: Child[][] = [[]];
  for await (const { type, data } of events) {
    if (type === 'test:start') levels.push([]);
    if (type === 'test:diagnostic' || type === 'test:log') levels.at(-1)?.push({ comment: String(data.message) });
    if (type !== 'test:pass' && type !== 'test:fail') continue;
    const children = levels.length > 1 ? (levels.pop() as Child[]) : [];
    levels.at(-1)?.push(resultElement(data, children));
  }
  for (const node of levels.flat()) yield toXml(node, 1);
  yield '</testsuites>\n';
}
