// Ctrl+R and Ctrl+S: searches the history as the person types.
import type { Key } from '../readline/keys.ts';
import type { REPLServer } from './server.ts';

export class HistorySearch {
  readonly #server: REPLServer;
  readonly #before: { line: string; cursor: number; _prompt: string };
  #text = '';
  #direction = 1;
  #index = -1;

  constructor(server: REPLServer) {
    this.#server = server;
    this.#before = { line: server.line, cursor: server.cursor, _prompt: server.getPrompt() };
  }

  #find(from: number, other?: string): void {
    const server = this.#server;
    const { history } = server;
    let index = from;
    while (index in history && (!history[index].includes(this.#text) || history[index] === other))
      index += this.#direction;
    const hasFailed = this.#text !== '' && !(index in history);
    if (this.#text !== '' && !hasFailed) {
      this.#index = index;
      Object.assign(server, { line: history[index], cursor: history[index].indexOf(this.#text) });
    }
    server._prompt = `${hasFailed ? 'failed-' : ''}${this.#direction > 0 ? 'bck' : 'fwd'}-i-search: ${this.#text}_ `;
    server._refreshLine();
  }

  /** `pass` ends the search with what it found, and leaves the key to the editor. */
  handle(text: unknown, { name, ctrl, meta }: Key): 'continue' | 'cancel' | 'pass' {
    if (ctrl && (name === 'r' || name === 's')) {
      this.#direction = name === 'r' ? 1 : -1;
      this.#find(this.#index + this.#direction, this.#server.line);
      return 'continue';
    }
    const isTyped = typeof text === 'string' && text >= ' ' && !ctrl && !meta;
    if (name === 'backspace' || isTyped) {
      this.#text = name === 'backspace' ? this.#text.slice(0, -1) : this.#text + text;
      this.#find(Math.max(this.#index, 0));
      return 'continue';
    }
    const isCancelled = name === 'escape' || (ctrl && name === 'c');
    Object.assign(
      this.#server,
      isCancelled ? this.#before : { _prompt: this.#before._prompt, historyIndex: this.#index },
    );
    this.#server._refreshLine();
    return isCancelled ? 'cancel' : 'pass';
  }
}
