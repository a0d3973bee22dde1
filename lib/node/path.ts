import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import * as functions from '../path/posix.ts';

const path = { ...functions, _makeLong: functions.toNamespacedPath };

export default defineLazy(Object.assign(path, { posix: path }), {
  win32: (): object => load('node/path/win32').default,
});
