import { findPackage, kFile, kindOf, manifestPath } from 'native:module_resolver';
import { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } from '../core/errors.ts';
import { isURL, URL } from '../url/url.ts';
import { ERR_UNSUPPORTED_RESOLVE_REQUEST } from './errors.ts';
import { pathOf, urlOfName } from './locations.ts';
import { isRelative } from './lookup.ts';

export function findPackageJSON(specifier: string | URL, base: string | URL = 'data:'): string | undefined {
  if (arguments.length === 0) throw ERR_MISSING_ARGS('specifier');
  if (typeof specifier === 'symbol' || specifier === null) throw ERR_INVALID_ARG_TYPE('specifier', 'string', specifier);
  if (typeof base !== 'string' && !isURL(base)) throw ERR_INVALID_ARG_TYPE('base', 'string', base);
  const [name, parent] = [urlOfName(String(specifier)), urlOfName(String(base))];
  if (URL.canParse(name)) return manifestPath(pathOf(name));
  if (!parent.startsWith('file:')) throw ERR_UNSUPPORTED_RESOLVE_REQUEST(name, parent);
  if (isRelative(name)) return manifestPath(pathOf(new URL(name, parent).href).replace(/\/$/, '/package.json'));
  const manifest = `${findPackage(name, pathOf(parent))}/package.json`;
  return kindOf(manifest) === kFile ? manifest : undefined;
}
