// How a file is to be run, as far as its name and its package say.
import { packageType } from 'native:module_resolver';
import { settings } from './settings.ts';

/** Nothing, or plain "typescript", leaves it to the syntax whether the file is CommonJS or an ES module. */
export function scriptFormat(filename: string): string | undefined {
  if (filename.endsWith('.js')) return packageType(filename);
  if (filename.endsWith('.cjs')) return 'commonjs';
  if (filename.endsWith('.mjs')) return 'module';
  if (!settings.stripsTypes) return undefined;
  if (filename.endsWith('.cts')) return 'commonjs-typescript';
  if (filename.endsWith('.mts')) return 'module-typescript';
  if (!filename.endsWith('.ts')) return undefined;
  const type = packageType(filename);
  return type ? `${type}-typescript` : 'typescript';
}

export const isTypeScript = (format: string | undefined): format is string => format?.endsWith('typescript') === true;
export const withoutTypes = (format: string): string | undefined => format.replace(/-?typescript$/, '') || undefined;
export const withoutBom = (text: string): string => (text.charCodeAt(0) === 0xfeff ? text.slice(1) : text);
