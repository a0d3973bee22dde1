// The global object that a REPL's code sees.
import { Console } from '../console/console.ts';
import { defineHidden } from '../core/properties.ts';
import { exposeBuiltins } from '../modules/evaluate.ts';
import { detachedModule } from '../modules/module.ts';
import { makeRequire } from '../modules/require.ts';
import vm from '../node/vm.ts';
import { resolve } from '../path/posix.ts';
import type { REPLServer } from './server.ts';

/** A new context, with this one's globals beside the language's own. */
function separateGlobal(server: REPLServer): object {
  const context = vm.createContext();
  const intrinsics = new Set(vm.runInContext('Reflect.ownKeys(globalThis)', context) as string[]);
  for (const name of Object.getOwnPropertyNames(globalThis).filter((key) => !intrinsics.has(key))) {
    const { enumerable } = Object.getOwnPropertyDescriptor(globalThis, name) as PropertyDescriptor;
    const set = (value: unknown) => Object.defineProperty(context, name, { value, writable: true });
    Object.defineProperty(context, name, {
      get: () => Reflect.get(globalThis, name),
      set,
      enumerable,
      configurable: true,
    });
  }
  defineHidden(context, { console: Reflect.construct(Console, [server.output]) });
  return Object.assign(context, { global: vm.runInContext('globalThis', context) });
}

/** `_` and `_error` follow the last result until the program assigns to them. */
function defineLast(
  server: REPLServer,
  context: object,
  name: string,
  slot: 'last' | 'lastError',
  flag: 'underscoreAssigned' | 'underscoreErrAssigned',
): void {
  server[flag] = false;
  const set = (value: unknown): void => {
    server[slot] = value;
    if (!server[flag]) server.say(`Expression assignment to ${name} now disabled.`);
    server[flag] = true;
  };
  Object.defineProperty(context, name, { get: () => server[slot], set, configurable: true });
}

export function makeContext(server: REPLServer): object {
  const context = server.useGlobal ? globalThis : separateGlobal(server);
  const module = detachedModule(resolve('<repl>'), '<repl>');
  defineHidden(context, { module, require: makeRequire(module) });
  exposeBuiltins(context);
  defineLast(server, context, '_', 'last', 'underscoreAssigned');
  defineLast(server, context, '_error', 'lastError', 'underscoreErrAssigned');
  return context;
}
