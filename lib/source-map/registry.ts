// The source maps of loaded code. A map is read only when something asks for it.
import { load } from 'eddy:library';
import { hooks, readText, reportGeneratedCode } from 'native:modules';
import { frames } from '../core/stack.ts';
import { validateBoolean, validateObject } from '../core/validate.ts';
import { isInPackage, pathOf, urlOfName } from '../modules/locations.ts';
import { settings } from '../modules/settings.ts';
import type { Payload, SourceMap } from './source-map.ts';

const MAP_COMMENT = /^\/[*/]# sourceMappingURL=\s*([^\s'"*]+)/;
const NAME_COMMENT = /^\/[*/]# sourceURL=\s*([^\s'"*]+)/;

export interface Generated {
  source: string;
  mapUrl: string;
  map?: SourceMap | null;
}

/** By URL. What belongs to a CommonJS module goes when the module does. */
const known = new Map<string, Pick<WeakRef<Generated>, 'deref'>>();
const owned = new WeakMap<object, Generated>();
const forgotten = new FinalizationRegistry<string>((url) => known.get(url)?.deref() ?? known.delete(url));

function lastComment(source: string, marker: string, pattern: RegExp): string | undefined {
  const at = source.lastIndexOf(marker);
  return at < 2 ? undefined : pattern.exec(source.slice(at - 2))?.[1];
}

export function noteSource(name: string, source: string, mapUrl: string | undefined, owner?: object): void {
  if (!mapUrl || (!settings.sourceMaps.nodeModules && isInPackage(name))) return;
  const generated = { source, mapUrl };
  if (owner !== undefined) owned.set(owner, generated);
  for (const alias of [name, lastComment(source, '# sourceURL=', NAME_COMMENT)]) {
    if (alias === undefined) continue;
    known.set(urlOfName(alias), owner === undefined ? { deref: () => generated } : new WeakRef(generated));
    if (owner !== undefined) forgotten.register(generated, urlOfName(alias));
  }
}

function withAbsoluteSources(payload: Payload, base: string): Payload {
  const { URL } = load('url/url');
  const absolute = (source: string): string => {
    const name = (payload.sourceRoot ?? '') + source;
    return name.startsWith('/') ? urlOfName(name) : (URL.parse(name, base)?.href ?? name);
  };
  const sections = payload.sections?.map(({ offset, map }) => ({ offset, map: withAbsoluteSources(map, base) }));
  if (sections) return { ...payload, sections };
  return { ...payload, sources: payload.sources?.map(absolute), ...(payload.sourceRoot && { sourceRoot: '' }) };
}

function readMap(url: string, { source, mapUrl }: Generated): SourceMap | null {
  const { defaultLoad, textOf } = load('modules/esm/load');
  try {
    const isInline = mapUrl.startsWith('data:');
    const base = isInline ? url : new (load('url/url').URL)(mapUrl, url).href;
    const text = isInline
      ? textOf(defaultLoad(mapUrl, { format: 'json', importAttributes: { type: 'json' } }, false).source ?? '')
      : readText(pathOf(base));
    const lineLengths = source.split(/[\n\u2028\u2029]/).map(({ length }) => length);
    return new (load('source-map/source-map').SourceMap)(withAbsoluteSources(JSON.parse(text), base), { lineLengths });
  } catch {
    return null; // Code runs the same without its map.
  }
}

export function findSourceMap(name: string): SourceMap | undefined {
  if (typeof name !== 'string') return undefined;
  const url = urlOfName(name);
  const generated = known.get(url)?.deref();
  if (generated === undefined) return undefined;
  if (generated.map === undefined) generated.map = readMap(url, generated);
  return generated.map ?? undefined;
}

/** The URLs of the code that names a map. */
export const mappedUrls = (): string[] => [...known.keys()];

export function getSourceMapsSupport(): Readonly<typeof settings.sourceMaps> {
  return Object.freeze({ __proto__: null, ...settings.sourceMaps });
}

export function setSourceMapsSupport(
  enabled: boolean,
  options: { nodeModules?: boolean; generatedCode?: boolean } = {},
): void {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');
  settings.sourceMaps = { enabled, nodeModules, generatedCode };
  frames.describe = enabled ? (sites) => load('source-map/stack').describeFrames(sites) : undefined;
  reportGeneratedCode(enabled && generatedCode);
}

export function setSourceMapsEnabled(enabled: boolean): void {
  setSourceMapsSupport(enabled, { nodeModules: enabled, generatedCode: enabled });
}

hooks.onGeneratedCode = (source) => {
  const name = lastComment(source, '# sourceURL=', NAME_COMMENT);
  if (name !== undefined) noteSource(name, source, lastComment(source, '# sourceMappingURL=', MAP_COMMENT));
};
