import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { clearImmediate, setImmediate } from '../loop/immediates.ts';
import { clearInterval, clearTimeout, setInterval, setTimeout } from '../loop/timers.ts';

export default defineLazy(
  { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval },
  { promises: () => load('node/timers/promises').default },
);
