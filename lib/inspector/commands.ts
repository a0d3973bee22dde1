// The runtime's own use of the inspector, for commands that are answered at once.
import { LocalSession } from 'native:inspector';
import { ERR_INSPECTOR_COMMAND } from './errors.ts';
import type { Message } from './session.ts';

export class Commands extends LocalSession {
  #answer: Message = {};

  constructor() {
    super(false);
  }

  override onMessage(text: string): void {
    if (text.startsWith('{"id"')) this.#answer = JSON.parse(text);
  }

  run<Result = unknown>(method: string, params?: object): Result {
    this.post(JSON.stringify({ id: 1, method, params }));
    const { error, result } = this.#answer;
    if (error) throw ERR_INSPECTOR_COMMAND(error.code, error.message);
    return result as Result;
  }
}
