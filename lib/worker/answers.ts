// What a parent may ask about its worker. These run in the worker, perhaps in the middle of its own code.
import { load } from 'eddy:library';
import type { Recording } from '../inspector/profiles.ts';
import { process } from '../process/process.ts';
import type { ToParent } from './control.ts';
import { packFailure } from './failure.ts';

const profiles: Recording[] = [];

export const ANSWERS = {
  cpuUsage: () => process.threadCpuUsage(),
  heapStatistics(): object {
    const statistics = load('node/v8').default.getHeapStatistics();
    return { ...statistics, does_zap_garbage: Boolean(statistics.does_zap_garbage) };
  },
  heapSnapshot(options?: object): Uint8Array[] {
    const stream = load('node/v8').default.getHeapSnapshot(options);
    const chunks: Uint8Array[] = [];
    for (let chunk = stream.read(); chunk !== null; chunk = stream.read()) chunks.push(chunk as Uint8Array);
    return chunks;
  },
  startCpuProfile: (options?: object): number => profiles.push(load('node/v8').default.startCpuProfile(options)) - 1,
  startHeapProfile: (options?: object): number => profiles.push(load('node/v8').default.startHeapProfile(options)) - 1,
  stopProfile: (index: number) => profiles[index].stop(),
};

export function answer(question: string): ToParent {
  const { id, name, argument } = JSON.parse(question) as { id: number; name: keyof typeof ANSWERS; argument: never };
  try {
    return { type: 'answer', id, value: ANSWERS[name](argument) };
  } catch (error) {
    return { type: 'answer', id, failure: packFailure(error) };
  }
}
