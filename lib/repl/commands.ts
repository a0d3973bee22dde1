// The commands that start with a dot.

import { ERR_MISSING_ARGS } from '../core/errors.ts';
import fs from '../node/fs.ts';
import type { REPLServer } from './server.ts';

export interface Command {
  help?: string;
  action(this: REPLServer, argument: string): void;
}

function help(this: REPLServer): void {
  const names = Object.keys(this.commands).sort();
  const width = Math.max(...names.map(({ length }) => length)) + 3;
  const rows = names.map((name) => `.${name.padEnd(width)}${this.commands[name].help ?? ''}`.trimEnd());
  this.say(`${rows.join('\n')}\n\nPress Ctrl+C to abort current expression, Ctrl+D to exit the REPL`);
  this.displayPrompt();
}

function abandon(this: REPLServer): void {
  this.clearBufferedCommand();
  this.displayPrompt();
}

function clear(this: REPLServer): void {
  if (!this.useGlobal) {
    this.say('Clearing context...');
    this.resetContext();
  }
  abandon.call(this);
}

function save(this: REPLServer, file: string): void {
  try {
    if (file !== '') fs.writeFileSync(file, this.lines.join('\n'));
    this.say(file === '' ? ERR_MISSING_ARGS('file').message : `Session saved to: ${file}`);
  } catch {
    this.say(`Failed to save: ${file}`);
  }
  this.displayPrompt();
}

function readScript(server: REPLServer, file: string): string | undefined {
  try {
    if (file === '') server.say(ERR_MISSING_ARGS('file').message);
    else if (fs.statSync(file)?.isFile()) return String(fs.readFileSync(file, 'utf8')).replace(/^\ufeff/, '');
    else server.say(`Failed to load: ${file} is not a valid file`);
  } catch {
    server.say(`Failed to load: ${file}`);
  }
  return undefined;
}

function load(this: REPLServer, file: string): void {
  const code = readScript(this, file);
  if (code === undefined) {
    this.displayPrompt();
    return;
  }
  if (this.terminal) this.say(code.trimEnd());
  this.submit(code);
}

export function builtInCommands(server: REPLServer): Record<string, Command> {
  const commands: Record<string, Command> = {
    break: { help: 'Sometimes you get stuck, this gets you out', action: abandon },
    clear: { help: server.useGlobal ? 'Alias for .break' : 'Break, and also clear the local context', action: clear },
    exit: { help: 'Exit the REPL', action: () => server.close() },
    help: { help: 'Print this help message', action: help },
    save: { help: 'Save all evaluated commands in this REPL session to a file', action: save },
    load: { help: 'Load JS from a file into the REPL session', action: load },
  };
  const startEditing = (): void => {
    server.editorMode = true;
    server.say('// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)');
    server.displayPrompt();
  };
  if (server.terminal) commands.editor = { help: 'Enter editor mode', action: startEditing };
  return Object.setPrototypeOf(commands, null);
}
