// NODE_V8_COVERAGE: block coverage, written as V8 gives it.
import { load } from 'eddy:library';
import { disableCache } from 'native:compile_cache';
import { absolute } from 'native:module_resolver';
import { saveDiagnostic } from '../diagnostics/output-file.ts';
import { settings } from '../modules/settings.ts';
import { atFinalExit } from '../process/exit.ts';
import { process } from '../process/process.ts';
import { threadId } from '../worker/identity.ts';
import { Commands } from './commands.ts';

let running: { commands: Commands; folder: string } | undefined;
let lastStamp = 0;

function sourceMaps(): object | undefined {
  const { mappedUrls, findSourceMap } = load('source-map/registry');
  const entries = mappedUrls().map((url) => {
    const map = findSourceMap(url);
    return [url, { lineLengths: map?.lineLengths, data: map?.payload ?? null, url: null }];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function startCoverage(folder: string): void {
  if (running !== undefined) return;
  disableCache(); // Cached code has no counters.
  Object.assign(settings.sourceMaps, { enabled: true, nodeModules: true });
  running = { commands: new Commands(), folder: absolute(folder) };
  process.env.NODE_V8_COVERAGE = running.folder;
  running.commands.run('Profiler.enable');
  running.commands.run('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  atFinalExit(takeCoverage);
}

export function takeCoverage(): void {
  if (running === undefined) return;
  const coverage = running.commands.run<object>('Profiler.takePreciseCoverage');
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  const path = `${running.folder}/coverage-${process.pid}-${lastStamp}-${threadId()}.json`;
  saveDiagnostic(path, JSON.stringify({ ...coverage, 'source-map-cache': sourceMaps() }));
}

export function stopCoverage(): void {
  running?.commands.close();
  running = undefined;
}
