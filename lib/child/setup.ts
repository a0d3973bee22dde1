import { load } from 'eddy:library';
import { onStart } from '../core/startup.ts';
import { process } from '../process/process.ts';
import { isMainThread } from '../worker/identity.ts';
import type { Peer } from './ipc.ts';

declare module '../process/process.ts' {
  interface Process extends Partial<Pick<Peer, 'send' | 'disconnect' | 'connected' | 'channel'>> {}
}

/** A program may put an object of its own in the place of `process.env`. */
export const atStart = { environment: undefined as object | undefined };

onStart(() => {
  atStart.environment = process.env;
  if (!isMainThread()) return;
  if (process.env.NODE_CHANNEL_FD) load('child/ipc').connectToParent();
  if (process.pid === 1) load('child/first-process').actAsInit();
});
