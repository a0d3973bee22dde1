import { load } from 'eddy:library';
import { hasOption, optionValue } from 'native:engine';
import { hooks as environmentHooks, makeEnvironment } from 'native:environment';
import { hooks as loopHooks } from 'native:loop';
import { cwd, launch, setTitle } from 'native:process';
import { hooks as uncaughtHooks } from 'native:uncaught';
import { defineHidden } from '../core/properties.ts';
import { formatStack } from '../core/stack.ts';
import { runStartTasks } from '../core/startup.ts';
import { nextTick } from '../loop/ticks.ts';
import { beforeExit, exit, finish, getExitCode, reallyExit, setExitCode } from './exit.ts';
import { process } from './process.ts';
import { onHandled, onRejected } from './rejections.ts';
import { hasUncaughtExceptionCaptureCallback, onUncaught, setUncaughtExceptionCaptureCallback } from './uncaught.ts';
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
  const title = optionValue('--title');
  if (title !== undefined) setTitle(title);
  if (!hasOption('--no-warnings') && process.env.NODE_NO_WARNINGS !== '1') process.on('warning', onWarning);
  runStartTasks();
  load('modules/main').runMain();
}

Object.assign(loopHooks, { start, beforeExit, finish });
Object.assign(uncaughtHooks, { onUncaught, onRejected, onHandled });
environmentHooks.onEnvironmentCoercion = () =>
  warnPendingDeprecation(
    'Assigning any value other than a string, number, or boolean to a process.env property is deprecated. ' +
      'Please make sure to convert the value to a string before setting process.env with it.',
    'DEP0104',
  );

Object.assign(process, {
  _exiting: false,
  nextTick,
  cwd,
  exit,
  reallyExit,
  emitWarning: raiseWarning,
  setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback,
});
Object.defineProperty(process, 'exitCode', { get: getExitCode, set: setExitCode, enumerable: true });

defineHidden(globalThis, { process });
defineHidden(Error, { prepareStackTrace: formatStack });
