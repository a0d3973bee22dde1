import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { isEnforcing } from 'native:permission';
import { onStart } from '../core/startup.ts';

onStart(() => {
  if (isEnforcing() || hasOption('--permission')) load('permission/permission').install();
});
