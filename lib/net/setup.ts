import { load } from 'eddy:library';
import { optionValue } from 'native:engine';
import { onStart } from '../core/startup.ts';
import { isMainThread } from '../worker/identity.ts';

onStart(() => {
  const seconds = optionValue('--drain');
  if (seconds !== undefined && isMainThread()) load('net/drain').drainOnSigterm(seconds);
});
