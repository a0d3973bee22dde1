import { hooks, kDefaultFlags, loadAddon, unloadAddons } from 'native:addon';
import { hasOption } from 'native:engine';
import { Buffer } from '../buffer/buffer.ts';
import { defineError } from '../core/errors.ts';
import { tracking } from '../loop/context.ts';
import { beforeLeaving, hasRunDry } from '../process/exit.ts';
import { raiseUncaught } from '../process/uncaught.ts';
import { emitWarning } from '../process/warnings.ts';
import { pathToFileURL } from '../url/file-url.ts';
import { isMainThread } from '../worker/identity.ts';
import { markAsUntransferable } from '../worker/transferable.ts';

const POLICY_OPTION = '--force-node-api-uncaught-exceptions-policy';

const ERR_DLOPEN_DISABLED = defineError(
  'ERR_DLOPEN_DISABLED',
  Error,
  'Cannot load native addon because loading addons is disabled.',
);
const needsArguments = defineError('ERR_MISSING_ARGS', TypeError, 'process.dlopen needs at least 2 arguments');

hooks.markAsUntransferable = markAsUntransferable;
hooks.enterResource = (resource) => tracking.tracker?.before(resource);
hooks.leaveResource = (resource) => tracking.tracker?.after(resource);
hooks.onAddonError = (error, isLenient) => {
  if (!isLenient || hasOption(POLICY_OPTION)) raiseUncaught(error);
  else {
    const advice = `please run node with option ${POLICY_OPTION}=true to handle those exceptions properly.`;
    emitWarning(`Uncaught Node-API callback exception detected, ${advice}`, 'DeprecationWarning', 'DEP0168');
  }
};

// As in Node, a process that is cut short does not wait for its addons. A worker's teardown always does.
beforeLeaving(() => {
  if (isMainThread() && hasRunDry()) unloadAddons();
});

export function dlopen(module: { exports: object }, filename?: string, flags: number = kDefaultFlags): void {
  if (hasOption('--no-addons')) throw ERR_DLOPEN_DISABLED();
  if (filename === undefined) throw needsArguments();
  const path = `${filename}`;
  const { exports } = module;
  const chosen = loadAddon(path, flags | 0, pathToFileURL(path).href, exports, Buffer.prototype);
  if (chosen !== exports) module.exports = chosen as object;
}
