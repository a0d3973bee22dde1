import { toSeconds } from '../fs/arguments.ts';
import { callbackFunctions } from '../fs/callbacks.ts';
import { constants } from '../fs/constants.ts';
import { Dirent } from '../fs/dirent.ts';
import { Stats } from '../fs/stats.ts';
import { syncFunctions } from '../fs/sync.ts';

export default { ...callbackFunctions, ...syncFunctions, Dirent, Stats, _toUnixTimestamp: toSeconds, constants };
