import { load } from 'eddy:library';
import { hasOption, optionValue } from 'native:engine';
import { hooks as environmentHooks, makeEnvironment } from 'native:environment';
import { hooks as loopHooks } from 'native:loop';
import { cwd, launch, parentPid, setTitle, title, writeStandard } from 'native:process';
import { hooks as uncaughtHooks } from 'native:uncaught';
import { defineHidden, defineLazy } from '../core/properties.ts';
import { formatStack } from '../core/stack.ts';
import { runStartTasks } from '../core/startup.ts';
import { tracking } from '../loop/context.ts';
import { nextTick, runTicks } from '../loop/ticks.ts';
import { isMainThread } from '../worker/identity.ts';
import { build } from './build.ts';
import { control, disableInWorker } from './control.ts';
import { beforeExit, exit, finish, getExitCode, reallyExit, setExitCode } from './exit.ts';
import { process } from './process.ts';
import { onHandled, onRejected } from './rejections.ts';
import { onNewListener, onRemoveListener, signalling } from './signals.ts';
import { captureMethods, onUncaught } from './uncaught.ts';
import { usage } from './usage.ts';
import { onWarning, raiseWarning, warnPendingDeprecation } from './warnings.ts';

const SWITCHES = {
  '--no-deprecation': 'noDeprecation',
  '--throw-deprecation': 'throwDeprecation',
  '--trace-deprecation': 'traceDeprecation',
  '--trace-warnings': 'traceProcessWarnings',
};

function start(): void {
  const { arguments: args, execArgv, argv0, execPath, pid } = launch();
  Object.assign(process, { argv: [execPath, ...args], execArgv, argv0, execPath, pid, env: makeEnvironment() });
  for (const [option, property] of Object.entries(SWITCHES)) {
    if (hasOption(option)) Reflect.set(process, property, true);
  }
  if (!isMainThread()) disableInWorker();
  else if (hasOption('--title')) process.title = optionValue('--title') as string;
  if (!hasOption('--no-warnings') && process.env.NODE_NO_WARNINGS !== '1') process.on('warning', onWarning);
  runStartTasks();
  tracking.inMainScript = true;
  try {
    if (isMainThread()) load('modules/main').runMain();
    else load('worker/main').runWorker();
  } finally {
    tracking.inMainScript = false;
  }
}

/** `process.ref` and `process.unref`. */
const refMethod = (name: string) => (target?: Record<string | symbol, (() => void) | undefined>) => {
  (target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name])?.call(target);
};

Object.assign(loopHooks, { start, beforeExit, finish });
Object.assign(uncaughtHooks, { onUncaught, onRejected, onHandled });
environmentHooks.onEnvironmentCoercion = () =>
  warnPendingDeprecation(
    'Assigning any value other than a string, number, or boolean to a process.env property is deprecated. ' +
      'Please make sure to convert the value to a string before setting process.env with it.',
    'DEP0104',
  );

for (const [key, value] of Object.entries(build)) {
  Object.defineProperty(process, key, { value, enumerable: true, configurable: true });
}
Object.assign(process, usage, control, signalling, captureMethods, {
  domain: null,
  _exiting: false,
  nextTick,
  cwd,
  exit,
  reallyExit,
  emitWarning: raiseWarning,
  ref: refMethod('ref'),
  unref: refMethod('unref'),
  binding: (name: string) => load('process/legacy-binding').binding(name),
  getActiveResourcesInfo: () => load('diagnostics/resources').getActiveResourcesInfo(),
  _getActiveHandles: () => load('diagnostics/resources').getActiveHandles(),
  _getActiveRequests: () => load('diagnostics/resources').getActiveRequests(),
  _debugProcess: (pid: number) => void process.kill(pid, 'SIGUSR1'),
  _debugEnd: () => load('inspector/listener').close(),
  _tickCallback: runTicks,
  _rawDebug: (...values: unknown[]) => writeStandard(2, `${load('util/format').format(...values)}\n`),
});
defineLazy(process, { finalization: () => load('process/finalization').finalization });
Object.defineProperties(process, {
  title: { get: title, set: (text) => setTitle(String(text)), enumerable: true, configurable: true },
  ppid: { get: parentPid, enumerable: true, configurable: true },
});
process.on('newListener', onNewListener).on('removeListener', onRemoveListener);
Object.defineProperty(process, 'exitCode', { get: getExitCode, set: setExitCode, enumerable: true });

defineHidden(globalThis, { process });
defineHidden(Error, { prepareStackTrace: formatStack });
