import { Readline } from '../../readline/cursor.ts';
import { PromiseInterface as Interface } from '../../readline/interface.ts';

function createInterface(...args: ConstructorParameters<typeof Interface>) {
  return new Interface(...args);
}

export default { Interface, Readline, createInterface };
