// What a program shows to an attached client: its console, `require`, and the stacks behind its callbacks.
import { load } from 'eddy:library';
import { bothCaller, taskCanceled, taskFinished, taskScheduled, taskStarted } from 'native:inspector';
import { console, engineConsole } from '../console/setup.ts';

let isConsoleShared = false;
let taskHook: { enable(): unknown; disable(): unknown } | undefined;

export function shareConsole(): void {
  if (isConsoleShared) return;
  isConsoleShared = true;
  const callBoth = bothCaller();
  for (const [name, theirs] of Object.entries(engineConsole)) {
    const ours: unknown = Reflect.get(console, name);
    if (typeof ours !== 'function' || ours === theirs) continue;
    Reflect.set(console, name, Object.defineProperty(callBoth.bind(console, theirs, ours), 'name', { value: name }));
  }
}

/** V8 follows promises by itself. */
export function followTasks(depth: number): void {
  const handlers = { init: taskScheduled, before: taskStarted, after: taskFinished, destroy: taskCanceled };
  taskHook ??= load('async/hooks').createHook({ ...handlers, trackPromises: false });
  if (depth > 0) taskHook.enable();
  else taskHook.disable();
}
