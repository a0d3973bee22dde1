import { defineLazy } from '../core/properties.ts';
import { builtinModules } from '../modules/builtins.ts';
import { warnPendingDeprecation } from '../process/warnings.ts';
import { REPL_MODE_SLOPPY, REPL_MODE_STRICT, Recoverable } from '../repl/evaluate.ts';
import { REPLServer, writer } from '../repl/server.ts';
import { isValidSyntax } from '../repl/syntax.ts';

const start = (...args: ConstructorParameters<typeof REPLServer>): REPLServer => new REPLServer(...args);

const publicModules = (name: string, code: string) => (): string[] => {
  warnPendingDeprecation(`repl.${name} is deprecated. Check module.builtinModules instead`, code);
  return builtinModules.filter((id) => !id.startsWith('_') && !id.startsWith('node:'));
};

export default defineLazy(
  { start, writer, REPLServer, REPL_MODE_SLOPPY, REPL_MODE_STRICT, Recoverable, isValidSyntax },
  {
    builtinModules: publicModules('builtinModules', 'DEP0191'),
    _builtinLibs: publicModules('_builtinLibs', 'DEP0142'),
  },
  false,
);
