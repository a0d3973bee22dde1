// The REPL as the whole program: `eddy` on a terminal, or `eddy -i`.
import { hasOption } from 'native:engine';
import repl from '../node/repl.ts';
import { process } from '../process/process.ts';
import { inspect } from '../util/inspect.ts';
import { REPL_MODE_SLOPPY, REPL_MODE_STRICT } from './evaluate.ts';
import { kStandalone, REPLServer, writer } from './server.ts';

const INVALID_ARGUMENT = 9;
const HISTORY_SIZE = 1000;

export function startRepl(): void {
  const { env } = process;
  if (hasOption('--input-type')) {
    process.stderr.write('Cannot specify --input-type for REPL\n');
    process.exit(INVALID_ARGUMENT);
  }
  const set = (options: object) => Object.assign(writer.options, options);
  Object.defineProperty(inspect, 'replDefaults', {
    get: () => writer.options,
    set,
    enumerable: true,
    configurable: true,
  });
  process.stdout.write(
    `Welcome to Eddy v${process.versions.eddy} (Node.js ${process.version}).\nType ".help" for more information.\n`,
  );
  const server = new REPLServer({
    [kStandalone]: true,
    useGlobal: true,
    breakEvalOnSigint: true,
    terminal: Number(env.NODE_NO_READLINE) ? false : undefined,
    replMode: env.NODE_REPL_MODE?.trim().toLowerCase() === 'strict' ? REPL_MODE_STRICT : REPL_MODE_SLOPPY,
    historySize: Number(env.NODE_REPL_HISTORY_SIZE) > 0 ? Number(env.NODE_REPL_HISTORY_SIZE) : HISTORY_SIZE,
  });
  Object.assign(repl, { repl: server });
  if (server.terminal) server.setupHistory({ filePath: env.NODE_REPL_HISTORY });
  server.on('exit', () => process.exit());
}
