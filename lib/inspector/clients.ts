// What a program shows to an attached client: its console, `require`, and the stacks behind its callbacks.

import { load } from 'eddy:library';
import { awaitWatchers, bothCaller, taskCanceled, taskFinished, taskScheduled, taskStarted } from 'native:inspector';
import { hooks } from 'native:inspector_hooks';
import { console, engineConsole } from '../console/setup.ts';
import { detachedModule } from '../modules/module.ts';
import { makeRequire } from '../modules/require.ts';
import { atFinalExit } from '../process/exit.ts';
import { process } from '../process/process.ts';
import { isMainThread } from '../worker/identity.ts';

let isReady = false;
let taskHook: { enable(): unknown; disable(): unknown } | undefined;

function shareConsole(): void {
  const callBoth = bothCaller();
  for (const [name, theirs] of Object.entries(engineConsole)) {
    const ours: unknown = Reflect.get(console, name);
    if (typeof ours !== 'function' || ours === theirs) continue;
    Reflect.set(console, name, Object.defineProperty(callBoth.bind(console, theirs, ours), 'name', { value: name }));
  }
}

function shareRequire(): void {
  const name = '<inspector console>';
  try {
    hooks.consoleRequire = makeRequire(detachedModule(`${process.cwd()}/${name}`, name));
  } catch {
    // The working folder is gone, so there is nowhere to require from.
  }
}

export function welcomeClients(): void {
  if (isReady) return;
  isReady = true;
  shareConsole();
  shareRequire();
  if (!isMainThread()) atFinalExit(awaitWatchers);
}

/** V8 follows promises by itself. */
export function followTasks(depth: number): void {
  const handlers = { init: taskScheduled, before: taskStarted, after: taskFinished, destroy: taskCanceled };
  taskHook ??= load('async/hooks').createHook({ ...handlers, trackPromises: false });
  if (depth > 0) taskHook.enable();
  else taskHook.disable();
}
