// Logging that the NODE_DEBUG variable switches on.
import { load } from 'eddy:library';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';

type Log = (...values: unknown[]) => void;

function isSelected(section: string): boolean {
  const wanted = process.env.NODE_DEBUG;
  if (!wanted) return false;
  const patterns = wanted.split(',').map((name) => name.split('*').map(RegExp.escape).join('.*'));
  return new RegExp(`^(?:${patterns.join('|')})$`, 'i').test(section);
}

function makeLog(section: string): Log {
  if (section === 'HTTP' || section === 'HTTP2') {
    emitWarning(
      `Setting the NODE_DEBUG environment variable to '${section.toLowerCase()}' can expose sensitive data ` +
        '(such as passwords, tokens and authentication headers) in the resulting log.',
    );
  }
  return (...values) => {
    const colors = load('util/colors').wantsColor(process.stderr);
    const pid = load('util/inspect').inspect(process.pid, { colors });
    process.stderr.write(`${section} ${pid}: ${load('util/format').formatWithOptions({ colors }, ...values)}\n`);
  };
}

/** The variable is read on first use, so a file in the snapshot may call this. */
export function debuglog(name: string, onFirstUse?: (log: Log) => void): Log & { readonly enabled: boolean } {
  let enabled: boolean | undefined;
  let log: Log | undefined;
  const isEnabled = (): boolean => {
    enabled ??= isSelected(name);
    return enabled;
  };
  const withFlag = (target: Log) =>
    Object.defineProperty(target, 'enabled', { get: isEnabled, enumerable: true, configurable: true });
  function logger(...values: unknown[]): void {
    if (log === undefined) {
      log = withFlag(isEnabled() ? makeLog(name.toUpperCase()) : () => {});
      if (typeof onFirstUse === 'function') onFirstUse(log);
    }
    log(...values);
  }
  return withFlag(logger) as Log & { enabled: boolean };
}
