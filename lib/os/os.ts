import * as native from 'native:os';
import { type Buffer, bufferOver } from '../buffer/buffer.ts';
import { normalizeEncoding } from '../buffer/encodings.ts';
import { validateInt32 } from '../core/validate.ts';
import { process } from '../process/process.ts';
import { ERR_SYSTEM_ERROR } from './errors.ts';

interface Address {
  address: string;
  netmask: string;
  family: 'IPv4' | 'IPv6';
  mac: string;
  internal: boolean;
  cidr: string;
  scopeid?: number;
}

interface UserInfo {
  uid: number;
  gid: number;
  username: string | Buffer;
  homedir: string | Buffer;
  shell: string | Buffer | null;
}

function orThrow<T>(result: T | number, syscall: string): T {
  if (typeof result === 'number') throw ERR_SYSTEM_ERROR(result, syscall);
  return result;
}

/** Old programs leave out the call, as in `'on ' + os.hostname`, and still get the value. */
function coercible<T extends Record<string, () => unknown>>(functions: T): T {
  for (const get of Object.values(functions)) Object.assign(get, { [Symbol.toPrimitive]: () => get() });
  return functions;
}

export const facts = coercible({
  arch: (): string => Reflect.get(process, 'arch'),
  availableParallelism: (): number => native.availableParallelism(),
  endianness: (): string => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: (): number => native.freeMemory(),
  homedir: (): string => orThrow(native.homeFolder(), 'uv_os_homedir'),
  hostname: (): string => orThrow(native.hostname(), 'uv_os_gethostname'),
  machine: (): string => native.systemName().machine,
  platform: (): string => Reflect.get(process, 'platform'),
  release: (): string => native.systemName().release,
  tmpdir: (): string => (process.env.TMPDIR || process.env.TMP || process.env.TEMP || '/tmp').replace(/(?<=.)\/$/, ''),
  totalmem: (): number => native.totalMemory(),
  type: (): string => native.systemName().type,
  uptime: (): number => native.uptime(),
  version: (): string => native.systemName().version,
});

export function cpus(): ReturnType<typeof native.cpus> {
  return native.cpus();
}

export function loadavg(): number[] {
  return native.loadAverage();
}

export function networkInterfaces(): Record<string, Address[]> {
  const byName = new Map<string, Address[]>();
  for (const entry of orThrow(native.interfaces(), 'uv_interface_addresses')) {
    const { name, address, netmask, mac, internal, prefix, scopeid } = entry;
    const described: Address = { address, netmask, family: 'IPv4', mac, internal, cidr: `${address}/${prefix}` };
    if (scopeid !== undefined) Object.assign(described, { family: 'IPv6', scopeid });
    byName.set(name, [...(byName.get(name) ?? []), described]);
  }
  return Object.fromEntries(byName);
}

export function getPriority(pid = 0): number {
  validateInt32(pid, 'pid');
  const [status, priority] = native.priorityOf(pid);
  if (status < 0) throw ERR_SYSTEM_ERROR(status, 'uv_os_getpriority');
  return priority;
}

export function setPriority(pid: number, priority?: number): void {
  if (priority === undefined) [pid, priority] = [0, pid];
  validateInt32(pid, 'pid');
  validateInt32(priority, 'priority', -20, 19);
  const status = native.setPriority(pid, priority);
  if (status < 0) throw ERR_SYSTEM_ERROR(status, 'uv_os_setpriority');
}

export function userInfo(options?: { encoding?: string } | null): UserInfo {
  const encoding = typeof options === 'object' ? options?.encoding : undefined;
  const read = (bytes: ArrayBuffer): string | Buffer =>
    encoding === 'buffer' ? bufferOver(bytes) : bufferOver(bytes).toString(normalizeEncoding(encoding));
  const { uid, gid, username, homedir, shell } = orThrow(native.user(), 'uv_os_get_passwd');
  const info = { uid, gid, username: read(username), homedir: read(homedir), shell: shell ? read(shell) : null };
  return Object.setPrototypeOf(info, null);
}
