// Starts whichever diagnostics the command line asks for. A program that asks for none loads none.
import { load } from 'eddy:library';
import { hasOption, optionNames } from 'native:engine';
import { hooks as inspectorHooks } from 'native:inspector_hooks';
import { hooks as summonsHooks } from 'native:summons';
import { defineLazy } from '../core/properties.ts';
import { onStart } from '../core/startup.ts';
import { process } from '../process/process.ts';

const DIAGNOSTIC_OPTION = /^--(inspect|debug-port|(cpu|heap)-prof|heapsnapshot|report-|doctor)/;

inspectorHooks.onFirstClient = () => load('inspector/clients').welcomeClients();
inspectorHooks.onAsyncDepth = (depth) => load('inspector/clients').followTasks(depth);

summonsHooks.describeSelf = () => load('doctor/examination').describeSelf();
summonsHooks.openInspector = () => load('inspector/listener').openOnSignal();

defineLazy(process, { report: () => load('diagnostics/report').report });
Object.defineProperty(process, 'debugPort', {
  get: () => load('inspector/listener').address.port,
  set(port: unknown) {
    const number = Number(port) | 0;
    if (number !== 0 && (number < 1024 || number > 65_535))
      throw new RangeError('process.debugPort must be 0 or in range 1024 to 65535');
    load('inspector/listener').address.port = number;
  },
  enumerable: true,
  configurable: true,
});

onStart(() => {
  const coverageFolder = process.env.NODE_V8_COVERAGE;
  if (coverageFolder && !hasOption('--permission')) load('inspector/coverage').startCoverage(coverageFolder);
  const names = optionNames();
  if (names.length > 0 && names.some((name) => DIAGNOSTIC_OPTION.test(name)))
    load('diagnostics/options').applyOptions();
});
