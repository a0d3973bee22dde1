// `process.report`: the state of the process as one JSON document.
import { hasOption, optionValue } from 'native:engine';
import { heapFigures, spaceFigures } from 'native:heap';
import { holds } from 'native:holds';
import { libcVersions, sharedObjects } from 'native:linkage';
import { writeStandard } from 'native:process';
import { loopTimes } from 'native:timing';
import { validateBoolean, validateObject, validateString } from '../core/validate.ts';
import os from '../node/os.ts';
import { process } from '../process/process.ts';
import { threadId } from '../worker/identity.ts';
import { diagnosticName, diagnosticPath, saveDiagnostic } from './output-file.ts';

const settings = {
  directory: optionValue('--report-dir') ?? optionValue('--report-directory') ?? '',
  filename: optionValue('--report-filename') ?? '',
  signal: optionValue('--report-signal') ?? 'SIGUSR2',
  compact: hasOption('--report-compact'),
  excludeEnv: hasOption('--report-exclude-env'),
  excludeNetwork: hasOption('--report-exclude-network'),
  reportOnSignal: hasOption('--report-on-signal'),
  reportOnUncaughtException: hasOption('--report-uncaught-exception'),
};
let watchedSignal: string | undefined;

function header(event: string, trigger: string, filename: string | null): object {
  const now = new Date();
  const interfaces = settings.excludeNetwork ? undefined : Object.entries(os.networkInterfaces());
  return {
    reportVersion: 5,
    event,
    trigger,
    filename,
    dumpEventTime: `${now.toISOString().slice(0, 19)}Z`,
    dumpEventTimeStamp: String(now.getTime()),
    processId: process.pid,
    threadId: threadId(),
    cwd: process.cwd(),
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    nodejsVersion: process.version,
    ...libcVersions(),
    wordSize: 64,
    arch: process.arch,
    platform: process.platform,
    componentVersions: process.versions,
    release: process.release,
    osName: os.type(),
    osRelease: os.release(),
    osVersion: os.version(),
    osMachine: os.machine(),
    cpus: os.cpus().map(({ model, speed, times }) => ({ model, speed, ...times })),
    networkInterfaces: interfaces?.flatMap(([name, addresses]) => addresses?.map((address) => ({ name, ...address }))),
    host: os.hostname(),
  };
}

function stackOf(error: unknown): object {
  const [message, ...stack] = String(Object(error).stack ?? error).split('\n');
  const errorProperties = Object.fromEntries(Object.entries(Object(error)).map(([key, value]) => [key, String(value)]));
  return { message, stack: stack.map((line) => line.trim()), errorProperties };
}

function heap(): object {
  const all = heapFigures();
  const spaces = spaceFigures().map((space) => [
    space.space_name,
    {
      memorySize: space.space_size,
      committedMemory: space.physical_space_size,
      capacity: space.space_used_size + space.space_available_size,
      used: space.space_used_size,
      available: space.space_available_size,
    },
  ]);
  return {
    totalMemory: all.total_heap_size,
    executableMemory: all.total_heap_size_executable,
    totalCommittedMemory: all.total_physical_size,
    availableMemory: all.total_available_size,
    totalGlobalHandlesMemory: all.total_global_handles_size,
    usedGlobalHandlesMemory: all.used_global_handles_size,
    usedMemory: all.used_heap_size,
    memoryLimit: all.heap_size_limit,
    mallocedMemory: all.malloced_memory,
    externalMemory: all.external_memory,
    peakMallocedMemory: all.peak_malloced_memory,
    nativeContextCount: all.number_of_native_contexts,
    detachedContextCount: all.number_of_detached_contexts,
    doesZapGarbage: all.does_zap_garbage,
    heapSpaces: Object.fromEntries(spaces),
  };
}

function resources(): object {
  const used = process.resourceUsage();
  const [user, kernel] = [used.userCPUTime / 1e6, used.systemCPUTime / 1e6];
  const percent = (seconds: number): number => (100 * seconds) / process.uptime();
  return {
    free_memory: os.freemem(),
    total_memory: os.totalmem(),
    rss: process.memoryUsage.rss(),
    constrained_memory: process.constrainedMemory(),
    available_memory: process.availableMemory(),
    userCpuSeconds: user,
    kernelCpuSeconds: kernel,
    cpuConsumptionPercent: percent(user + kernel),
    userCpuConsumptionPercent: percent(user),
    kernelCpuConsumptionPercent: percent(kernel),
    maxRss: used.maxRSS * 1024,
    pageFaults: { IORequired: used.majorPageFault, IONotRequired: used.minorPageFault },
    fsActivity: { reads: used.fsRead, writes: used.fsWrite },
  };
}

function collect(event: string, trigger: string, filename: string | null, error: unknown): object {
  const handles = holds(true).map(({ type, detail, isActive }) => ({
    type,
    detail,
    is_active: isActive,
    is_referenced: true,
  }));
  return {
    header: header(event, trigger, filename),
    javascriptStack: stackOf(error ?? new Error('JavaScript Callstack')),
    javascriptHeap: heap(),
    resourceUsage: resources(),
    libuv: [...handles, { type: 'loop', is_active: true, loopIdleTimeSeconds: loopTimes().idleTime / 1000 }],
    environmentVariables: settings.excludeEnv ? undefined : { ...process.env },
    sharedObjects: sharedObjects(),
  };
}

function write(event: string, trigger: string, given: string | undefined, error: unknown): string {
  const name = given || settings.filename || diagnosticName('report', 'json');
  const text = `${JSON.stringify(collect(event, trigger, name, error), null, settings.compact ? 0 : 2)}\n`;
  if (name === 'stdout' || name === 'stderr') {
    writeStandard(name === 'stdout' ? 1 : 2, text);
    return name;
  }
  if (!saveDiagnostic(diagnosticPath('report', 'json', settings.directory || undefined, name), text)) return '';
  writeStandard(2, `\nWriting Node.js report to file: ${name}\nNode.js report completed\n`);
  return name;
}

function onSignal(signal: string): void {
  write(signal, 'Signal', undefined, undefined);
}

function onUncaught(error: unknown): void {
  if (process.listenerCount('uncaughtException') === 0)
    write(String(Object(error).message ?? error), 'Exception', undefined, error);
}

function followSettings(): void {
  if (watchedSignal !== undefined) process.off(watchedSignal, onSignal);
  watchedSignal = settings.reportOnSignal ? settings.signal : undefined;
  if (watchedSignal !== undefined) process.on(watchedSignal, onSignal);
  process.off('uncaughtExceptionMonitor', onUncaught);
  if (settings.reportOnUncaughtException) process.on('uncaughtExceptionMonitor', onUncaught);
}

export const report = {
  getReport(error?: object): object {
    if (error !== undefined) validateObject(error, 'err');
    return JSON.parse(JSON.stringify(collect('JavaScript API', 'GetReport', null, error)));
  },

  writeReport(first?: string | object, second?: object): string {
    const [file, error] = typeof first === 'object' && first !== null ? [undefined, first] : [first, second];
    if (file !== undefined) validateString(file, 'file');
    if (error !== undefined) validateObject(error, 'err');
    return write('JavaScript API', 'API', file, error);
  },
};

for (const [name, initial] of Object.entries(settings)) {
  const validate: (value: unknown, name: string) => void =
    typeof initial === 'string' ? validateString : validateBoolean;
  Object.defineProperty(report, name, {
    enumerable: true,
    get: () => Reflect.get(settings, name),
    set(value: unknown) {
      validate(value, name);
      Reflect.set(settings, name, value);
      followSettings();
    },
  });
}
followSettings();
