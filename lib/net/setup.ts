import { load } from 'eddy:library';
import { hasOption, optionValue } from 'native:engine';
import { onStart } from '../core/startup.ts';
import { isMainThread } from '../worker/identity.ts';

onStart(() => {
  const seconds = optionValue('--drain');
  // A supervisor has no servers: it passes the option on.
  if (seconds !== undefined && isMainThread() && !hasOption('--cluster')) load('net/drain').drainOnSigterm(seconds);
});
