// What the command line and the program have told the loaders.
import { hasOption, optionValues } from 'native:engine';

export const settings = {
  keepsLinks: false,
  keepsMainLinks: false,
  stripsTypes: true,
  requiresModules: true,
  detectsModules: true,
  isPreloading: false,
  /** For --inspect-brk. Taken back by whatever then runs the program's first line. */
  pausesAtEntry: false,
  requireConditions: [] as string[],
  importConditions: [] as string[],
  sourceMaps: { enabled: false, nodeModules: false, generatedCode: false },
};

/** Whether the debugger is to stop in the code that runs next. True once at most. */
export function takePause(): boolean {
  const pauses = settings.pausesAtEntry && !settings.isPreloading;
  if (pauses) settings.pausesAtEntry = false;
  return pauses;
}

export function readSettings(env: Record<string, string | undefined>): void {
  settings.keepsLinks = hasOption('--preserve-symlinks') || env.NODE_PRESERVE_SYMLINKS === '1';
  settings.keepsMainLinks = hasOption('--preserve-symlinks-main') || env.NODE_PRESERVE_SYMLINKS_MAIN === '1';
  settings.stripsTypes = !hasOption('--no-strip-types');
  settings.requiresModules = !hasOption('--no-require-module');
  settings.detectsModules = !hasOption('--no-experimental-detect-module');
  const shared = optionValues('--conditions');
  if (!hasOption('--no-addons') && (!hasOption('--permission') || hasOption('--allow-addons')))
    shared.unshift('node-addons');
  if (settings.requiresModules) shared.unshift('module-sync');
  settings.requireConditions = ['require', 'node', ...shared];
  settings.importConditions = ['node', 'import', ...shared];
}
