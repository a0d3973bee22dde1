import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import { onStart } from '../core/startup.ts';
import { isMainThread } from '../worker/identity.ts';

// V8 counts only in code that it compiles after counting has begun.
onStart(() => {
  if (hasOption('--experimental-test-coverage') && !hasOption('--test') && isMainThread()) {
    load('test/coverage/collector').recordThisProcess();
  }
});
