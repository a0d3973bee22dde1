// Moves the counts of generated code to the sources that it was made from.
import { defineError } from '../../core/errors.ts';
import fs from '../../node/fs.ts';
import { type Payload, SourceMap } from '../../source-map/source-map.ts';
import { fileURLToPath } from '../../url/file-url.ts';
import { type FunctionCounts, lineAt, linesOf, type Range } from './summary.ts';

export interface Script {
  url: string;
  functions: FunctionCounts[];
  /** If it is known without reading the file. */
  source?: string;
}

export interface CachedMap {
  data: Payload | null;
}

const ERR_SOURCE_MAP_MISSING_SOURCE = defineError(
  'ERR_SOURCE_MAP_MISSING_SOURCE',
  Error,
  (source: string, generated: string) => `Cannot find '${source}' imported from the source map for '${generated}'`,
);

const readSource = (url: string): string => String(fs.readFileSync(fileURLToPath(url), 'utf8'));

export function toOriginalScripts(script: Script, { data }: CachedMap): Script[] {
  const payload = data as Payload;
  const map = new SourceMap(payload);
  const generatedLines = linesOf(readSource(script.url));
  const originals = new Map<string, Script & { lines: ReturnType<typeof linesOf> }>();

  const originalOf = (url: string) => {
    let original = originals.get(url);
    if (original === undefined) {
      const embedded = payload.sourcesContent?.[payload.sources?.indexOf(url) ?? -1];
      if (!embedded && !fs.existsSync(fileURLToPath(url))) throw ERR_SOURCE_MAP_MISSING_SOURCE(url, script.url);
      const source = embedded || readSource(url);
      original = { url, source, lines: linesOf(source), functions: [] };
      originals.set(url, original);
    }
    return original;
  };
  const locate = (offset: number) => {
    const line = lineAt(generatedLines, offset);
    const {
      originalSource: url,
      originalLine = 0,
      originalColumn = 0,
    } = map.findEntry(line, offset - generatedLines[line].start);
    if (!url?.startsWith('file:')) return undefined;
    const original = originalOf(url);
    const { start, end } = original.lines[Math.min(originalLine, original.lines.length - 1)];
    return { original, offset: Math.min(start + originalColumn, end), lineEnd: end };
  };

  const [whole, ...functions] = script.functions;
  for (const url of payload.sources?.filter((name) => name.startsWith('file:')) ?? []) {
    const { source = '', functions: list } = originalOf(url);
    list.push({ ...whole, ranges: [{ startOffset: 0, endOffset: source.length, count: whole.ranges[0].count }] });
  }
  const mapped = ({ startOffset, endOffset, count }: Range) => {
    const [start, last] = [locate(startOffset), locate(endOffset - 1)];
    if (start === undefined || start.original !== last?.original || last.offset < start.offset) return [];
    return { original: start.original, range: { startOffset: start.offset, endOffset: last.lineEnd, count } };
  };
  for (const { original, range } of whole.ranges.slice(1).flatMap(mapped)) original.functions[0].ranges.push(range);
  for (const counts of functions) {
    const parts = counts.ranges.flatMap(mapped);
    const ranges = parts.filter(({ original }) => original === parts[0].original).map(({ range }) => range);
    parts[0]?.original.functions.push({ ...counts, ranges });
  }
  return [...originals.values()];
}
