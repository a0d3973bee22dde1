// process.permission. The rules themselves are native, and belong to the whole process.
import { hasOption } from 'native:engine';
import * as native from 'native:permission';
import { isUint8Array } from '../buffer/kinds.ts';
import { defineError, ERR_INVALID_ARG_VALUE, ERR_NOT_IMPLEMENTED } from '../core/errors.ts';
import { validateString } from '../core/validate.ts';
import { channel } from '../diagnostics/channel.ts';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';
import { toPathIfFileURL } from '../url/file-url.ts';
import { isMainThread } from '../worker/identity.ts';

const WAYS_OUT = ['--allow-addons', '--allow-child-process', '--allow-inspector', '--allow-wasi', '--allow-worker'];

const ERR_BINDING_DENIED = defineError('ERR_ACCESS_DENIED', Error, 'process.binding');

function scopesOf(scope: unknown): string[] {
  validateString(scope, 'scope');
  return scope === 'fs' ? ['fs.read', 'fs.write'] : [scope];
}

function toResource(reference: unknown): string | Uint8Array {
  const resource = toPathIfFileURL(reference) ?? '';
  if (isUint8Array(resource)) return resource;
  validateString(resource, 'reference');
  return resource;
}

const permission = {
  has(scope: unknown, reference?: unknown): boolean {
    return scopesOf(scope).every((each) => native.has(each, toResource(reference)));
  },
  drop(scope: unknown, reference?: unknown): void {
    for (const each of scopesOf(scope)) {
      const resource = toResource(reference);
      if ((reference && resource.length === 0) || reference === '')
        throw ERR_INVALID_ARG_VALUE('reference', reference, 'must not be empty');
      native.drop(each, resource);
    }
  },
};

const asksForModel = (word: string): boolean => /(^|\s)--permission(\s|$)/.test(word);

/** Gives a child's environment this process's rights, in case it is an Eddy that is not given its own. */
export function passOnRights(args: string[], pairs: string[]): string[] {
  const prefix = 'NODE_OPTIONS=';
  const given = pairs.find((pair) => pair.startsWith(prefix))?.slice(prefix.length) ?? '';
  if (asksForModel(given) || args.includes('--permission')) return pairs;
  const flags = native
    .presentFlags()
    .map((flag) => (/[\s"\\]/.test(flag) ? `"${flag.replace(/["\\]/g, '\\$&')}"` : flag));
  return [...pairs.filter((pair) => !pair.startsWith(prefix)), `${prefix}${[given, ...flags].join(' ').trim()}`];
}

export function install(): void {
  if (!native.isEnforcing()) throw ERR_NOT_IMPLEMENTED('--permission for a worker alone');
  Object.defineProperty(process, 'permission', { value: permission, enumerable: true });
  Reflect.set(process, 'binding', () => {
    throw Object.assign(ERR_BINDING_DENIED(), { permission: '', resource: '' });
  });
  native.hooks.onDenial = (scope, name, resource) => {
    channel(`node:permission-model:${scope.split('.')[0]}`).publish({ permission: name, resource });
  };
  if (!isMainThread()) return;
  native.publishDenials();
  for (const flag of WAYS_OUT.filter((each) => hasOption(each))) {
    const message = `The flag ${flag} must be used with extreme caution. It could invalidate the permission model.`;
    emitWarning(message, 'SecurityWarning');
  }
  if (hasOption('--allow-net')) emitWarning('The flag --allow-net is under experimental phase.', 'ExperimentalWarning');
}
