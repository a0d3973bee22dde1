import { load } from 'eddy:library';
import { hasOption, optionValue } from 'native:engine';
import { process } from '../process/process.ts';
import { isMainThread } from '../worker/identity.ts';
import { refuseOption } from './bad-option.ts';

const hasAny = (...options: string[]): boolean => options.some(hasOption);

export function applyOptions(): void {
  for (const flag of ['--cpu-prof', '--heap-prof'].filter((each) => !hasOption(each))) {
    const stray = ['name', 'dir', 'interval'].map((part) => `${flag}-${part}`).find(hasOption);
    if (stray) refuseOption(`${stray} must be used with ${flag}`);
  }
  if (hasAny('--cpu-prof', '--heap-prof')) load('inspector/profiles').profileAsAsked();
  const snapshots = Number(optionValue('--heapsnapshot-near-heap-limit'));
  if (snapshots > 0) load('v8/snapshots').setHeapSnapshotNearHeapLimit(snapshots);
  if (hasAny('--report-on-signal', '--report-uncaught-exception')) load('diagnostics/report');
  if (!isMainThread()) return;
  const signal = optionValue('--heapsnapshot-signal');
  if (signal !== undefined) process.on(signal, () => load('v8/snapshots').writeHeapSnapshot());
  // The test runner and the supervisors pass these on to the processes that run the program.
  if (hasAny('--test', '--cluster') || (hasOption('--watch') && !hasOption('--report-files'))) return;
  if (hasAny('--doctor', '--doctor-report')) load('doctor/watch').watch();
  if (hasAny('--inspect', '--inspect-brk', '--inspect-wait')) load('inspector/listener').openAsAsked();
}
