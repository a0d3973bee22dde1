import * as functions from '../../path/win32.ts';
import posix from '../path.ts';

const path = { ...functions, _makeLong: functions.toNamespacedPath, posix };

export default Object.assign(path, { win32: path });
