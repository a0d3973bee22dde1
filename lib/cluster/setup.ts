import { load } from 'eddy:library';
import { onStart } from '../core/startup.ts';
import { process } from '../process/process.ts';
// Its start-up task opens the channel to the parent, and so must come first.
import '../child/setup.ts';

export const role = { isWorker: false };

onStart(() => {
  role.isWorker = process.send !== undefined && Object.hasOwn(process.env, 'NODE_UNIQUE_ID');
  if (role.isWorker) load('cluster/child');
});
