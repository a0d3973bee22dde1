// The steps of `import` under hooks: the synchronous ones, then those of the hooks' thread, then the loader's own.
import { defaultLoad } from '../esm/load.ts';
import { defaultResolve } from '../esm/resolve.ts';
import type { LoadContext, Loaded, ResolveContext, Resolved } from '../esm/types.ts';
import { interception, type Later } from '../interception.ts';
import { settings } from '../settings.ts';
import { runSyncChain } from './chain.ts';
import { syncHooks } from './sync.ts';

export function resolveWithHooks(specifier: string, context: ResolveContext, mustBlock: boolean): Later<Resolved> {
  const blocks = mustBlock || syncHooks.resolve.length > 0;
  return runSyncChain('resolve', syncHooks.resolve, specifier, context, (given) =>
    interception.asyncHooks ? interception.asyncHooks.resolve(given, context, blocks) : defaultResolve(given, context),
  );
}

export function loadWithHooks(url: string, context: LoadContext, mustBlock: boolean): Later<Loaded> {
  const blocks = mustBlock || syncHooks.load.length > 0;
  if (syncHooks.load.length > 0) context.conditions = [...settings.importConditions];
  return runSyncChain('load', syncHooks.load, url, context, (given) =>
    interception.asyncHooks ? interception.asyncHooks.load(given, context, blocks) : defaultLoad(given, context, true),
  );
}
