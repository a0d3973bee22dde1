// Dim text ahead of the cursor: the rest of a name, and under it the value that the line would have.
import { load } from 'eddy:library';
import { hasOption } from 'native:engine';
import type { Commands } from '../inspector/commands.ts';
import { clearScreenDown, cursorTo, moveCursor } from '../readline/cursor.ts';
import { commonPrefix } from '../readline/display.ts';
import { colors, paint } from '../util/colors.ts';
import { widthOf } from '../util/width.ts';
import type { REPLServer } from './server.ts';
import { withObjectInParentheses } from './syntax.ts';

interface Evaluation {
  result: { type: string; objectId?: string; value?: unknown; unserializableValue?: string };
  exceptionDetails?: object;
}

const TIME_LIMIT = 200;
const GROUP = 'repl-preview';
const DESCRIBE = `function (value) {
  return process.getBuiltinModule('util').inspect(value, { depth: 1, breakLength: Infinity, compact: true, showProxy: true });
}`;

export class Preview {
  readonly #server: REPLServer;
  #inspector: Commands | undefined;
  #isShown = false;
  /** What the name under the cursor would be completed with. */
  suffix = '';

  constructor(server: REPLServer) {
    this.#server = server;
  }

  /** V8 gives up on the code as soon as it would change anything. */
  #valueOf(code: string): string | undefined {
    if (!this.#server.useGlobal || hasOption('--permission')) return undefined;
    this.#inspector ??= new (load('inspector/commands').Commands)();
    const evaluate = (expression: string) =>
      this.#inspector?.run<Evaluation>('Runtime.evaluate', {
        expression,
        throwOnSideEffect: true,
        timeout: TIME_LIMIT,
        objectGroup: GROUP,
      }) as Evaluation;
    try {
      const { result, exceptionDetails } = evaluate(withObjectInParentheses(code));
      if (exceptionDetails !== undefined || result.type === 'undefined') return undefined;
      const { objectId, value, unserializableValue } = result;
      const call = {
        objectId: evaluate('globalThis').result.objectId,
        functionDeclaration: DESCRIBE,
        arguments: [{ objectId, value, unserializableValue }],
      };
      return this.#inspector.run<Evaluation>('Runtime.callFunctionOn', call).result.value as string | undefined;
    } catch {
      return undefined; // It took too long.
    } finally {
      this.#inspector.run('Runtime.releaseObjectGroup', { objectGroup: GROUP });
    }
  }

  #suffixOf(line: string): string {
    let suffix = '';
    this.#server.completer?.(line, (_, [candidates, typed] = [[], '']) => {
      if (typed !== '') suffix = commonPrefix(candidates.filter(Boolean)).slice(typed.length);
    });
    return suffix;
  }

  show(): void {
    const server = this.#server;
    const { line, output, columns } = server;
    if (line.trim() === '' || server.cursor < line.length) return;
    const { cols } = server.getCursorPos();
    const dim = (text: string): string => (server.useColors ? paint(text, colors.gray) : text);
    const suffix = this.#suffixOf(line);
    this.suffix = server.useColors && cols + widthOf(suffix) < columns ? suffix : '';
    const [value] = this.#valueOf(line + this.suffix)?.split('\n') ?? [];
    this.#isShown = true;
    output?.write(dim(this.suffix));
    if (value !== undefined && value !== line.trim()) {
      let text = `${server.useColors ? '' : '// '}${value.slice(0, columns)}`;
      while (widthOf(text) >= columns) text = `${text.slice(0, -4)}...`;
      output?.write(`\n${dim(text)}`);
      moveCursor(output, 0, -1);
    }
    cursorTo(output, cols);
  }

  hide(): void {
    if (this.#isShown) clearScreenDown(this.#server.output);
    this.#isShown = false;
    this.suffix = '';
  }
}
