// The history file: one entry to a line, newest first, as Node keeps it.
import fs from '../node/fs.ts';
import os from '../node/os.ts';
import { join } from '../path/posix.ts';
import type { REPLServer } from './server.ts';

const OWNER_ONLY = 0o600;

// The lines of one entry are kept last first, with carriage returns between them.
const encode = (entry: string): string => entry.split('\n').reverse().join('\r');
const decode = (line: string): string => line.split('\r').reverse().join('\n');

/** An empty path turns the file off. */
export function keepHistory(server: REPLServer, given: string | undefined): void {
  if (given?.trim() === '') return;
  let path: string;
  try {
    path = given?.trim() ?? join(os.homedir(), '.node_repl_history');
    fs.appendFileSync(path, '', { mode: OWNER_ONLY });
    const lines = String(fs.readFileSync(path, 'utf8')).split(/\r?\n/).filter(Boolean);
    server.history = lines.slice(0, server.historySize).map(decode);
  } catch {
    server.say('\nError: Could not open history file.\nREPL session history will not be persisted.');
    server.displayPrompt();
    return;
  }
  function save(): void {
    try {
      fs.writeFileSync(path, server.history.map(encode).join('\n'));
      server.emit('flushHistory');
    } catch (error) {
      server.removeListener('history', save);
      server.say(`\nError: Could not write history file: ${(error as Error).message}`);
    }
  }
  server.on('history', save);
}
