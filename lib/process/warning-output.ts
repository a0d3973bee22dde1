import { load } from 'eddy:library';
import { optionValue, optionValues } from 'native:engine';
import { process } from './process.ts';
import type { Warning } from './warnings.ts';

let hintGiven = false;

function write(text: string): void {
  const file = optionValue('--redirect-warnings') ?? process.env.NODE_REDIRECT_WARNINGS;
  try {
    if (file) {
      load('node/fs').default.appendFileSync(file, text);
      return;
    }
  } catch {
    // A warning that cannot be filed is still shown.
  }
  process.stderr.write(text);
}

export function printWarning(warning: Warning): void {
  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  if (optionValues('--disable-warning').some((name) => name === warning.code || name === warning.name)) return;
  const traced = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const describe = typeof warning.toString === 'function' ? warning.toString : Error.prototype.toString;
  let text = `(node:${process.pid}) ${warning.code ? `[${warning.code}] ` : ''}`;
  text += traced && warning.stack ? warning.stack : describe.call(warning);
  if (typeof warning.detail === 'string') text += `\n${warning.detail}`;
  if (!traced && !hintGiven) {
    hintGiven = true;
    const command = `${process.argv0.split('/').at(-1)} --trace-${isDeprecation ? 'deprecation' : 'warnings'}`;
    text += `\n(Use \`${command} ...\` to show where the warning was created)`;
  }
  write(`${text}\n`);
}
