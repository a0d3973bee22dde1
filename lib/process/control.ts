// What changes the whole process, and so is refused in a worker.
import { load } from 'eddy:library';
import * as credentials from 'native:credentials';
import { isEnforcing } from 'native:permission';
import * as native from 'native:process';
import { defineError, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateArray, validateObject, validateString, validateUint32 } from '../core/validate.ts';
import { isMainThread } from '../worker/identity.ts';
import { process } from './process.ts';
import { warnExperimental } from './warnings.ts';

type Id = number | string;

const ERR_WORKER_UNSUPPORTED_OPERATION = defineError(
  'ERR_WORKER_UNSUPPORTED_OPERATION',
  TypeError,
  (operation: string) => `${operation} is not supported in workers`,
);

export function requireMainThread(operation: string): void {
  if (!isMainThread()) throw ERR_WORKER_UNSUPPORTED_OPERATION(operation);
}

function toId(id: unknown, name: string): Id {
  if (typeof id === 'string') return id;
  if (typeof id !== 'number') throw ERR_INVALID_ARG_TYPE(name, ['number', 'string'], id);
  validateUint32(id, name);
  return id;
}

function umask(mask?: number | string): number {
  if (mask === undefined) return native.setUmask();
  requireMainThread('Setting process.umask()');
  if (typeof mask === 'string' && !/^[0-7]+$/.test(mask)) {
    throw ERR_INVALID_ARG_VALUE('mask', mask, 'must be a 32-bit unsigned integer or an octal string');
  }
  const bits = typeof mask === 'string' ? Number.parseInt(mask, 8) : mask;
  validateUint32(bits, 'mask');
  return native.setUmask(bits);
}

const isCString = (value: unknown): boolean => typeof value === 'string' && !value.includes('\0');

/** Each of these is a method of `process` under the same name. */
export const mainThreadOnly = {
  abort: native.abort,
  chdir(directory: string): void {
    validateString(directory, 'directory');
    native.changeDirectory(directory);
  },
  setuid: (id: Id): void => credentials.setuid(toId(id, 'id')),
  seteuid: (id: Id): void => credentials.seteuid(toId(id, 'id')),
  setgid: (id: Id): void => credentials.setgid(toId(id, 'id')),
  setegid: (id: Id): void => credentials.setegid(toId(id, 'id')),
  setgroups(groups: Id[]): void {
    validateArray(groups, 'groups');
    credentials.setgroups(groups.map((id, index) => toId(id, `groups[${index}]`)));
  },
  initgroups: (user: Id, extraGroup: Id): void =>
    credentials.initgroups(toId(user, 'user'), toId(extraGroup, 'extraGroup')),
};

function execve(execPath: string, args: string[] = [], env = process.env): void {
  warnExperimental('process.execve');
  requireMainThread('Calling process.execve');
  validateString(execPath, 'execPath');
  validateArray(args, 'args');
  for (const [index, arg] of args.entries()) {
    if (!isCString(arg)) throw ERR_INVALID_ARG_VALUE(`args[${index}]`, arg, 'must be a string without null bytes');
  }
  validateObject(env, 'env');
  const variables = Object.entries(env);
  if (!variables.flat().every(isCString)) {
    throw ERR_INVALID_ARG_VALUE('env', env, 'must be an object with string keys and values without null bytes');
  }
  const pairs = variables.map((pair) => pair.join('='));
  credentials.execute(execPath, args, isEnforcing() ? load('permission/permission').passOnRights(args, pairs) : pairs);
}

/** Packages such as graceful-fs look for the `disabled` mark. */
export function disableInWorker(): void {
  for (const name of Object.keys(mainThreadOnly)) {
    const refuse = (): void => requireMainThread(`process.${name}()`);
    Reflect.set(process, name, Object.assign(refuse, { disabled: true }));
  }
}

const { getuid, geteuid, getgid, getegid, getgroups } = credentials;

export const control = { ...mainThreadOnly, umask, execve, getuid, geteuid, getgid, getegid, getgroups };
