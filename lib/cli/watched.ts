// In a program under --watch: tells the watcher of each file that is loaded, over a pipe.
import { optionValue } from 'native:engine';
import { interception } from '../modules/interception.ts';
import fs from '../node/fs.ts';

const { writeSync } = fs;

export function reportFiles(): void {
  const fd = Number(optionValue('--report-files'));
  interception.onFile = (path) => {
    try {
      writeSync(fd, `${path}\0`);
    } catch {
      interception.onFile = undefined; // The watcher has gone.
    }
  };
}
