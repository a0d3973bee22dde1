// Clocks, and the use of CPU and memory.
import * as native from 'native:process';
import { ERR_INVALID_ARG_VALUE_RANGE, ERR_OUT_OF_RANGE } from '../core/errors.ts';
import { validateArray, validateNumber, validateObject } from '../core/validate.ts';

interface CpuUsage {
  user: number;
  system: number;
}

function hrtime(earlier?: [number, number]): [number, number] {
  let time = native.hrtime();
  if (earlier !== undefined) {
    validateArray(earlier, 'time');
    if (earlier.length !== 2) throw ERR_OUT_OF_RANGE('time', '2', earlier.length);
  }
  const nanoseconds = Number(time % 1_000_000_000n) - (earlier?.[1] ?? 0);
  time /= 1_000_000_000n;
  const seconds = Number(time) - (earlier?.[0] ?? 0);
  return nanoseconds < 0 ? [seconds - 1, nanoseconds + 1e9] : [seconds, nanoseconds];
}
hrtime.bigint = (): bigint => native.hrtime();

function cpuSince(ofThread: boolean, earlier: CpuUsage | undefined): CpuUsage {
  if (earlier) {
    validateObject(earlier, 'prevValue');
    for (const key of ['user', 'system'] as const) {
      const time = earlier[key];
      validateNumber(time, `prevValue.${key}`);
      if (!(time >= 0 && time <= Number.MAX_SAFE_INTEGER)) throw ERR_INVALID_ARG_VALUE_RANGE(`prevValue.${key}`, time);
    }
  }
  const { userCPUTime, systemCPUTime } = native.resourceUsage(ofThread);
  return { user: userCPUTime - (earlier?.user ?? 0), system: systemCPUTime - (earlier?.system ?? 0) };
}

function memoryUsage(): ReturnType<typeof native.memoryUsage> {
  return native.memoryUsage();
}
memoryUsage.rss = native.residentSize;

export const usage = {
  hrtime,
  memoryUsage,
  uptime: (): number => native.uptimeNanoseconds() / 1e9,
  cpuUsage: (earlier?: CpuUsage): CpuUsage => cpuSince(false, earlier),
  threadCpuUsage: (earlier?: CpuUsage): CpuUsage => cpuSince(true, earlier),
  resourceUsage: () => native.resourceUsage(false),
  constrainedMemory: native.constrainedMemory,
  availableMemory: native.availableMemory,
};
