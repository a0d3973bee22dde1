// CPU and allocation profiles, in the forms that Chrome DevTools opens.
import { hasOption, optionValue } from 'native:engine';
import { validateInteger, validateObject } from '../core/validate.ts';
import { diagnosticPath, saveDiagnostic } from '../diagnostics/output-file.ts';
import { atFinalExit } from '../process/exit.ts';
import { process } from '../process/process.ts';
import { Commands } from './commands.ts';

export interface Recording extends Disposable {
  /** The profile as JSON, the first time. */
  stop(): string | undefined;
}

function recording(commands: Commands, stopMethod: string): Recording {
  let isRunning = true;
  const stop = (): string | undefined => {
    if (!isRunning) return undefined;
    isRunning = false;
    const { profile } = commands.run<{ profile: object }>(stopMethod);
    commands.close();
    return JSON.stringify(profile);
  };
  return { stop, [Symbol.dispose]: () => void stop() };
}

/** `sampleInterval` is in milliseconds. */
export function startCpuProfile(options: { sampleInterval?: number } = {}): Recording {
  validateObject(options, 'options');
  const commands = new Commands();
  commands.run('Profiler.enable');
  commands.run('Profiler.setSamplingInterval', { interval: Math.ceil((options.sampleInterval || 1) * 1000) });
  commands.run('Profiler.start');
  return recording(commands, 'Profiler.stop');
}

/** `sampleInterval` is in bytes. */
export function startHeapProfile(options: { sampleInterval?: number } = {}): Recording {
  validateObject(options, 'options');
  const { sampleInterval: samplingInterval = 512 * 1024, ...rest } = options;
  validateInteger(samplingInterval, 'options.sampleInterval', 1); // V8 aborts on less.
  const commands = new Commands();
  commands.run('HeapProfiler.startSampling', { ...rest, samplingInterval });
  return recording(commands, 'HeapProfiler.stopSampling');
}

const KINDS = [
  { flag: '--cpu-prof', prefix: 'CPU', extension: 'cpuprofile', start: startCpuProfile, unit: 1000 },
  { flag: '--heap-prof', prefix: 'Heap', extension: 'heapprofile', start: startHeapProfile, unit: 1 },
];

export function profileAsAsked(): void {
  for (const { flag, prefix, extension, start, unit } of KINDS.filter((kind) => hasOption(kind.flag))) {
    const name = optionValue(`${flag}-name`)?.replaceAll(/\$\{pid}/g, String(process.pid));
    const path = diagnosticPath(prefix, extension, optionValue(`${flag}-dir`), name);
    const profile = start({ sampleInterval: Number(optionValue(`${flag}-interval`)) / unit || undefined });
    atFinalExit(() => saveDiagnostic(path, profile.stop() ?? ''));
  }
}
