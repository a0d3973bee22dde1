import { currentFrame, setFrame } from '../loop/context.ts';
import { setTimeout } from '../loop/timers.ts';

const SystemDate = Date; // Fake timers replace the global.
let cached = '';

function forget(): void {
  cached = '';
}

/** The Date line, made at most once a second. */
export function httpDate(): string {
  if (cached === '') {
    const now = new SystemDate();
    cached = `Date: ${now.toUTCString()}\r\n`;
    const frame = currentFrame();
    setFrame(undefined);
    setTimeout(forget, 1000 - now.getMilliseconds()).unref();
    setFrame(frame);
  }
  return cached;
}
