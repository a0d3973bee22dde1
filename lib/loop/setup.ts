import { load } from 'eddy:library';
import { hooks } from 'native:loop';
import { kPromisify } from '../core/properties.ts';
import { clearImmediate, runImmediates, setImmediate } from './immediates.ts';
import { queueMicrotask, runTicks } from './ticks.ts';
import { clearInterval, clearTimeout, runTimers, setInterval, setTimeout } from './timers.ts';

Object.assign(hooks, { runTicks, runTimers, runImmediates });
Object.assign(globalThis, { global: globalThis, queueMicrotask });
Object.assign(globalThis, { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate });
Object.defineProperty(globalThis, Symbol.toStringTag, { value: 'global', configurable: true });

Object.defineProperty(setTimeout, kPromisify, { enumerable: true, get: () => load('loop/timer-promises').setTimeout });
Object.defineProperty(setImmediate, kPromisify, {
  enumerable: true,
  get: () => load('loop/timer-promises').setImmediate,
});
