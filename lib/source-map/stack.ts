// Stack traces and crash reports in terms of the original sources.
import { readText } from 'native:modules';
import { isFileUrl, nameOf, pathOf } from '../modules/locations.ts';
import type { SourcePlace } from '../process/uncaught.ts';
import { findSourceMap } from './registry.ts';
import type { Entry, SourceMap } from './source-map.ts';

const fileOf = (site: CallSite): string => site.getFileName() ?? site.getScriptNameOrSourceURL() ?? '';

function entryAt(map: SourceMap | undefined, line: number | null, column: number | null): Partial<Entry> {
  return map?.findEntry((line ?? 0) - 1, (column ?? 0) - 1) ?? {};
}

/** A function's original name is mapped where it is declared, or else where it is called. */
function originalName(map: SourceMap, site: CallSite, caller: CallSite | undefined): string | undefined {
  const { name } = entryAt(map, site.getEnclosingLineNumber(), site.getEnclosingColumnNumber());
  if (name !== undefined || caller === undefined || fileOf(caller) !== fileOf(site)) return name;
  return entryAt(map, caller.getLineNumber(), caller.getColumnNumber()).name;
}

function describeFrame(site: CallSite, caller: CallSite | undefined): string {
  const map = findSourceMap(fileOf(site));
  const {
    originalSource,
    originalLine = 0,
    originalColumn = 0,
  } = entryAt(map, site.getLineNumber(), site.getColumnNumber());
  if (map === undefined || originalSource === undefined) return String(site);
  const name = originalName(map, site, caller) || site.getFunctionName() || site.getMethodName() || '<anonymous>';
  const type = site.getTypeName();
  const kind = site.isAsync() ? 'async ' : site.isConstructor() ? 'new ' : '';
  const owner = type && type !== 'global' ? `${type}.` : '';
  return `${kind}${owner}${name} (${nameOf(originalSource)}:${originalLine + 1}:${originalColumn + 1})`;
}

export function describeFrames(sites: CallSite[]): string[] {
  return sites.map((site, i) => describeFrame(site, sites[i + 1]));
}

function originalText({ payload }: SourceMap, url: string): string | undefined {
  const included = payload.sourcesContent?.[payload.sources?.indexOf(url) ?? -1];
  try {
    return included ?? (isFileUrl(url) ? readText(pathOf(url)) : undefined);
  } catch {
    return undefined;
  }
}

/** `place` itself, if its original cannot be shown. */
export function originalPlace(place: SourcePlace): SourcePlace {
  const map = findSourceMap(String(place.file));
  const { originalSource, originalLine = 0, originalColumn = 0 } = entryAt(map, place.line, place.startColumn + 1);
  if (map === undefined || originalSource === undefined) return place;
  const text = originalText(map, originalSource)?.split(/\r?\n/)[originalLine];
  if (text === undefined) return place;
  return {
    ...place,
    file: nameOf(originalSource),
    line: originalLine + 1,
    startColumn: originalColumn,
    endColumn: originalColumn,
    text,
  };
}
