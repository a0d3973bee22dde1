import * as hooks from '../async/hooks.ts';
import { AsyncResource } from '../async/resource.ts';
import { AsyncLocalStorage } from '../async/storage.ts';

export default { AsyncLocalStorage, ...hooks, AsyncResource };
