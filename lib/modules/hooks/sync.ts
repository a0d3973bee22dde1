// `module.registerHooks`: hooks that run on the loading thread, for `require` and `import` alike.
import { validateFunction } from '../../core/validate.ts';
import { interception } from '../interception.ts';
import type { Hook } from './chain.ts';

/** Replaced rather than changed, so that a hook may deregister while its chain runs. */
export const syncHooks = { resolve: [] as Hook[], load: [] as Hook[] };

const registered = new Set<ModuleHooks>();

function update(): void {
  syncHooks.resolve = [...registered].flatMap(({ resolve }) => resolve ?? []);
  syncHooks.load = [...registered].flatMap(({ load }) => load ?? []);
  interception.hasSyncHooks = registered.size > 0;
}

class ModuleHooks {
  readonly resolve: Hook | undefined;
  readonly load: Hook | undefined;

  constructor(resolve: Hook | undefined, load: Hook | undefined) {
    this.resolve = resolve;
    this.load = load;
    Object.freeze(this);
  }

  deregister(): void {
    registered.delete(this);
    update();
  }

  [Symbol.dispose](): void {
    this.deregister();
  }
}

export function registerHooks({ resolve, load }: { resolve?: Hook; load?: Hook }): ModuleHooks {
  if (resolve !== undefined) validateFunction(resolve, 'hooks.resolve');
  if (load !== undefined) validateFunction(load, 'hooks.load');
  const hooks = new ModuleHooks(resolve, load);
  registered.add(hooks);
  update();
  return hooks;
}
