// What the command line and the program have told the loaders.
import { hasOption, optionValues } from 'native:engine';

export const settings = {
  keepsLinks: false,
  keepsMainLinks: false,
  stripsTypes: true,
  requiresModules: true,
  detectsModules: true,
  isPreloading: false,
  requireConditions: [] as string[],
  importConditions: [] as string[],
  sourceMaps: { enabled: false, nodeModules: false, generatedCode: false },
};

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
