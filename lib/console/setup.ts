// The global `console`.
import { defineHidden } from '../core/properties.ts';
import { onStart } from '../core/startup.ts';
import { Console, initConsole } from './console.ts';
import { StandardOutput } from './output.ts';

/** V8's own console, whose methods speak only to a debugger. */
export const engineConsole = Reflect.get(globalThis, 'console') as Record<string, (...values: unknown[]) => unknown>;

const out = new StandardOutput('stdout', 1);
const err = new StandardOutput('stderr', 2);
const { profile, profileEnd, timeStamp, context, createTask } = engineConsole;

export const console = initConsole(Object.create({}), out, err);
Object.assign(console, { Console, profile, profileEnd, timeStamp, context, createTask });
defineHidden(globalThis, { console });

onStart(() => {
  out.start();
  err.start();
});
