// What the doctor has found. Each is printed once; repeats are counted, and summed up at exit.
import { writeStandard } from 'native:process';
import { now } from 'native:timing';
import { describeFrame, type Frame, isProgram, locate, sourceLine } from './places.ts';

export interface Diagnosis {
  kind: 'blocked loop' | 'starvation' | 'work waiting' | 'ignored backpressure';
  summary: string;
  cause: string;
  remedy: string;
  stack: Frame[];
}

export interface Finding extends Omit<Diagnosis, 'stack'> {
  place: string;
  source: string;
  stack: string[];
  /** Milliseconds from the start of the process. */
  firstSeen: number;
  count: number;
  longestMs: number;
  occasion?: number;
}

const SHOWN_FRAMES = 8;
const MOST_FINDINGS = 1000;

export const findings = new Map<string, Finding>();

/** A name or a line of the program must not drive the terminal. */
export const printable = (text: string): string => text.replaceAll(/[^\P{Cc}\n]/gu, '\ufffd');

function print({ kind, summary, place, source, cause, remedy, stack }: Finding): void {
  const lines = [`eddy doctor: ${kind}: ${summary}`, `  place:  ${place}`];
  if (source !== '') lines.push(`          ${source}`);
  lines.push(`  cause:  ${cause}`, `  remedy: ${remedy}`);
  if (stack.length > 1) lines.push(`  stack:  ${stack.join('\n          ')}`);
  writeStandard(2, printable(`${lines.join('\n')}\n`));
}

/** Reports of one place with the same `occasion` count once. */
export function report({ stack, ...diagnosis }: Diagnosis, milliseconds = 0, occasion?: number): Finding | undefined {
  const frame = stack.find(isProgram);
  const key = `${diagnosis.kind} ${frame ? locate(frame) : diagnosis.cause}`;
  let finding = findings.get(key);
  if (finding === undefined) {
    if (findings.size >= MOST_FINDINGS) return undefined;
    const where = {
      place: frame ? describeFrame(frame) : 'inside the runtime',
      source: frame ? sourceLine(frame) : '',
    };
    const frames = stack.filter((each) => each === stack[0] || isProgram(each)).slice(0, SHOWN_FRAMES);
    finding = { ...diagnosis, ...where, stack: frames.map(describeFrame), firstSeen: now(), count: 0, longestMs: 0 };
    findings.set(key, finding);
    print(finding);
  }
  if (occasion === undefined || occasion !== finding.occasion) finding.count++;
  finding.occasion = occasion;
  finding.longestMs = Math.max(finding.longestMs, milliseconds);
  return finding;
}

export function printRepeats(): void {
  for (const { kind, place, count, longestMs } of findings.values()) {
    const longest = longestMs > 0 ? `, the longest ${Math.round(longestMs)} ms` : '';
    if (count > 1) writeStandard(2, printable(`eddy doctor: ${kind} at ${place}: ${count} times in all${longest}\n`));
  }
}
