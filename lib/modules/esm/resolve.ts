// From a specifier to a URL, when no hook says otherwise.
import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { absolute, locateImport, packageType, settleImport } from 'native:module_resolver';
import { ERR_INVALID_ARG_VALUE, showingCode } from '../../core/errors.ts';
import { builtinName, builtinUrl } from '../builtins.ts';
import { scriptFormat } from '../format.ts';
import { interception } from '../interception.ts';
import { isFileUrl, nameOf, pathOf, urlOf } from '../locations.ts';
import { isRelative } from '../lookup.ts';
import { settings } from '../settings.ts';
import type { ResolveContext, Resolved } from './types.ts';

const HAS_SCHEME = /^\s*[a-z][a-z\d+.-]*:/i;
const SCRIPT_NAME = /\.[cm]?js$|\/\.?[^/.]*$/;

export const workingFolderUrl = (): string => urlOf(absolute('.').replace(/\/?$/, '/'));

/** Null if the syntax must tell, and undefined if the extension is unknown. */
export function fileFormat(path: string): string | null | undefined {
  const format = scriptFormat(path);
  if (format !== undefined) return format;
  if (path.endsWith('.json')) return 'json';
  if (path.endsWith('.wasm')) return 'wasm';
  if (path.endsWith('.node') && hasOption('--experimental-addon-modules')) return 'addon';
  return SCRIPT_NAME.test(path) ? (packageType(path) ?? null) : undefined;
}

function settle(path: string, suffix: string, importer: string, isMain: boolean): Resolved {
  try {
    const real = settleImport(path, importer, isMain ? settings.keepsMainLinks : settings.keepsLinks);
    const format = fileFormat(real);
    const url = suffix === '' ? urlOf(real) : new (load('url/url').URL)(suffix, urlOf(real)).href;
    return { url, format: format === 'typescript' ? null : format };
  } catch (error) {
    interception.onFile?.(path);
    throw Object.defineProperties(error, Object.getOwnPropertyDescriptors({ url: urlOf(path) + suffix }));
  }
}

function resolveFrom(specifier: string, base: string, conditions: string[], isMain: boolean): Resolved {
  const { length } = specifier;
  const isPath = specifier[0] === '/' || isRelative(specifier);
  const isUrl = specifier.startsWith('//') || (length > 0 && HAS_SCHEME.test(specifier));
  if (!isUrl && isFileUrl(base)) {
    const importer = pathOf(base);
    const [path, suffix] = locateImport(specifier, importer, conditions);
    return path[0] === '/' ? settle(path, suffix, importer, isMain) : { url: builtinUrl(path), format: 'builtin' };
  }
  const url = load('url/url').URL.parse(specifier, isPath ? base : undefined);
  if (url === null && !base.startsWith('data:') && !isPath) throw load('url/errors').ERR_INVALID_URL(specifier, base);
  if (url === null) throw load('modules/errors').ERR_UNSUPPORTED_RESOLVE_REQUEST(specifier, base);
  if (url.protocol !== 'file:') return { url: url.href };
  if (/%2f|%5c/i.test(url.pathname)) {
    const reason = 'must not include encoded "/" or "\\" characters';
    throw load('modules/errors').ERR_INVALID_MODULE_SPECIFIER(url.pathname, reason, nameOf(base));
  }
  if (url.hostname !== '') {
    throw Object.assign(load('url/errors').ERR_INVALID_FILE_URL_HOST(), { input: url.href, module: base });
  }
  return settle(pathOf(url.href), url.search + url.hash, nameOf(base), isMain);
}

export function defaultResolve(specifier: string, context: Partial<ResolveContext>): Resolved {
  const { parentURL, conditions = settings.importConditions } = context;
  if (specifier.startsWith('node:')) return { url: specifier };
  if (builtinName(specifier) !== undefined) return { url: builtinUrl(specifier), format: 'builtin' };
  if (!Array.isArray(conditions)) throw ERR_INVALID_ARG_VALUE('conditions', conditions, 'expected an array');
  const isMain = parentURL === undefined;
  if (isMain && hasOption('--input-type') && !specifier.startsWith('data:')) {
    throw load('modules/errors').ERR_INPUT_TYPE_NOT_ALLOWED();
  }
  const base = isMain ? workingFolderUrl() : String(parentURL);
  try {
    return resolveFrom(specifier, base, conditions, isMain);
  } catch (error) {
    throw load('modules/esm/hints').explainResolution(showingCode(error) as Error, specifier, base);
  }
}
