// The steps of `require` under the hooks of `module.registerHooks`.
import { ERR_INVALID_ARG_VALUE } from '../../core/errors.ts';
import { builtinName, builtinUrl } from '../builtins.ts';
import { readSource } from '../commonjs.ts';
import { textOf } from '../esm/load.ts';
import type { LoadContext, Loaded, Resolved } from '../esm/types.ts';
import { nameOf, urlOfName } from '../locations.ts';
import { Module, type ResolveOptions, stateOf } from '../module.ts';
import { requireBuiltin, requireFile } from '../require.ts';
import { settings } from '../settings.ts';
import { runSyncChain } from './chain.ts';
import { syncHooks } from './sync.ts';

export function resolveWithHooks(
  specifier: string,
  parent: Module | null | undefined,
  isMain: boolean,
  options?: ResolveOptions,
): { filename: string; url: string; format: string | undefined } {
  const parentURL = parent?.filename ? (stateOf(parent).url ?? urlOfName(parent.filename)) : undefined;
  const context = { parentURL, importAttributes: undefined, conditions: [...settings.requireConditions] };
  let own: { filename: string; url: string } | undefined;
  const { url, format } = runSyncChain('resolve', syncHooks.resolve, specifier, context, (given): Resolved => {
    const { conditions = settings.requireConditions } = context;
    if (!Array.isArray(conditions)) throw ERR_INVALID_ARG_VALUE('context.conditions', conditions, 'expected an array');
    const filename = Module._resolveFilename(given, parent, isMain, { ...options, conditions });
    const builtin = builtinName(filename);
    own = { filename, url: builtin ? builtinUrl(builtin) : urlOfName(filename) };
    return { url: own.url };
  });
  const filename =
    url === own?.url
      ? own.filename
      : builtinName(url.slice('node:'.length)) && url.startsWith('node:')
        ? url.slice('node:'.length)
        : nameOf(url);
  return { filename, url, format: format ?? undefined };
}

function loadWithHooks(url: string, format: string | undefined): Loaded {
  const context: LoadContext = { format, importAttributes: undefined, conditions: [...settings.requireConditions] };
  return runSyncChain('load', syncHooks.load, url, context, (given) =>
    given.startsWith('node:')
      ? { format: 'builtin', source: null }
      : { format: context.format, source: readSource(nameOf(given)) },
  );
}

export function readWithHooks(
  filename: string,
  url: string | undefined,
  expected: string | undefined,
): { source: string; format?: string } {
  const { source, format } = loadWithHooks(url ?? urlOfName(filename), expected);
  return { source: textOf(source ?? readSource(filename)), format: format ?? undefined };
}

export function requireWithHooks(specifier: string, parent: Module | null | undefined, isMain: boolean): unknown {
  const { filename, url, format } = resolveWithHooks(specifier, parent, isMain);
  if (!url.startsWith('node:') || Module._cache[filename] !== undefined)
    return requireFile(filename, parent, isMain, { url, format });
  const loaded = loadWithHooks(url, 'builtin');
  if (!loaded.format || loaded.format === 'builtin') return requireBuiltin(url);
  return requireFile(filename, parent, isMain, { url, format: loaded.format, source: textOf(loaded.source ?? '') });
}
