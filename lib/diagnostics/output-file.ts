// The files that profiles, snapshots and reports go to.
import { load } from 'eddy:library';
import { optionValue } from 'native:engine';
import { writeStandard } from 'native:process';
import { process } from '../process/process.ts';
import { threadId } from '../worker/identity.ts';

let sequence = 0;

/** Such as `Heap.20270104.120000.4242.0.001.heapsnapshot`, in local time. */
export function diagnosticName(prefix: string, extension: string): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const stamp = local.slice(0, 19).replaceAll(/[-:]/g, '').replace('T', '.');
  return `${prefix}.${stamp}.${process.pid}.${threadId()}.${String(++sequence).padStart(3, '0')}.${extension}`;
}

export function diagnosticPath(prefix: string, extension: string, folder?: string, name?: string): string {
  const { resolve } = load('node/path').default;
  return resolve(folder ?? optionValue('--diagnostic-dir') ?? '.', name ?? diagnosticName(prefix, extension));
}

/** A failure is printed, since the program may already have ended. */
export function saveDiagnostic(path: string, text: string): boolean {
  const fs = load('node/fs').default;
  try {
    fs.mkdirSync(load('node/path').default.dirname(path), { recursive: true });
    fs.writeFileSync(path, text);
    return true;
  } catch (error) {
    writeStandard(2, `Failed to write ${path}: ${(error as Error).message}\n`);
    return false;
  }
}
