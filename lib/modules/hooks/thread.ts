// The thread on which the hooks of `module.register` run. Its own imports pass through them too.
import { load } from 'eddy:library';
import { optionValues } from 'native:engine';
import { nextTick } from '../../loop/ticks.ts';
import { process } from '../../process/process.ts';
import { setCrashReporter } from '../../process/uncaught.ts';
import { emitWarning } from '../../process/warnings.ts';
import { packFailure } from '../../worker/failure.ts';
import type { MessagePort } from '../../worker/port.ts';
import { thisThread } from '../../worker/this-thread.ts';
import { startCompileCache } from '../compile-cache.ts';
import { defaultLoad, givenSource } from '../esm/load.ts';
import { findUnit, runUnit } from '../esm/loader.ts';
import { defaultResolve } from '../esm/resolve.ts';
import type { LoadContext, Loaded } from '../esm/types.ts';
import { type AsyncHooks, interception } from '../interception.ts';
import { _preloadModules } from '../main.ts';
import { type Hook, runAsyncChain } from './chain.ts';
import type { Question, Reply } from './register.ts';

const chains = { resolve: [] as { url: string; hook: Hook }[], load: [] as { url: string; hook: Hook }[] };
/** Hooks take their places in the order of the calls to `register`. */
let registering: Promise<unknown> = Promise.resolve();

let hasWarnedOfPreload = false;

/** Without a source, CommonJS is left to `require`. */
function lastLoad(url: string, context: LoadContext): Loaded {
  const loaded = defaultLoad(url, context, true);
  return loaded.format === 'commonjs' ? { ...loaded, source: givenSource(context) } : loaded;
}

async function addHooks(specifier: string, parentURL: string, data: unknown): Promise<void> {
  const unit = await findUnit(specifier, parentURL, Object.create(null), false);
  await runUnit(unit);
  const { url } = unit;
  const exported = unit.namespace() as Record<string, Hook | undefined>;
  for (const step of ['resolve', 'load'] as const) {
    if (exported[step]) chains[step].push({ url, hook: exported[step] });
  }
  if (exported.globalPreload && !exported.initialize && !hasWarnedOfPreload) {
    hasWarnedOfPreload = true;
    emitWarning('`globalPreload` has been removed; use `initialize` instead.', 'UnsupportedWarning');
  }
  if (exported.initialize) await Reflect.apply(exported.initialize, undefined, [data]);
}

// Nothing can wait for a hook on its own thread, so `require` here goes without them.
const hooks: AsyncHooks = {
  resolve: (specifier, context, mustBlock) =>
    mustBlock
      ? defaultResolve(specifier, context)
      : runAsyncChain('resolve', chains.resolve, specifier, context, defaultResolve),
  load: (url, context, mustBlock) =>
    mustBlock ? lastLoad(url, context) : runAsyncChain('load', chains.load, url, context, lastLoad),
  register(specifier, parentURL, data) {
    const added = addHooks(specifier, parentURL, data);
    registering = Promise.allSettled([registering, added]);
    return added;
  },
};

const methods = { ...hooks, takeCoverage: () => load('inspector/coverage').takeCoverage() };

/** Only what the loader reads crosses back, as a hook's answer may hold anything. */
function essentials(answer: unknown): unknown {
  if (answer === undefined) return undefined;
  const { url, format, importAttributes, source, responseURL } = answer as Record<string, unknown>;
  return { url, format, importAttributes: importAttributes ?? undefined, source, responseURL };
}

export function run({ port, bell }: { port: MessagePort; bell: Int32Array }): void {
  const open = new Set<number>();
  const reply = (message: Reply): void => {
    port.postMessage(message);
    Atomics.add(bell, 0, 1);
    Atomics.notify(bell, 0);
  };
  // While a question is open, only its hook keeps the thread alive. So a hook that never settles shows.
  const onIdle = (): void => {
    for (const id of open) reply({ kind: 'stalled', id });
    open.clear();
    port.ref();
  };
  const answer = async ({ id, method, args }: Question): Promise<void> => {
    open.add(id);
    port.unref();
    if (!process.listeners('beforeExit').includes(onIdle)) process.on('beforeExit', onIdle);
    try {
      await registering;
      const value = essentials(await Reflect.apply(methods[method], hooks, args));
      await new Promise(nextTick); // A hook's warnings go out first, as the program may end on this reply.
      reply({ kind: 'value', id, value });
    } catch (error) {
      reply({ kind: 'failure', id, failure: packFailure(error) });
    }
    open.delete(id);
    if (open.size === 0) port.ref();
  };

  setCrashReporter((error) => reply({ kind: 'crash', failure: packFailure(error) }));
  const { reallyExit } = process;
  process.reallyExit = (code) => {
    reply({ kind: 'exit', code });
    reallyExit(code);
  };
  Object.assign(thisThread.briefing ?? {}, { workerData: null }); // Hooks must not reach the port.
  interception.asyncHooks = hooks;
  startCompileCache('[hooks]');
  _preloadModules(optionValues('--require'));
  port.on('message', answer);
}
