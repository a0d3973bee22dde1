// --test-rerun-failures: a file remembers which tests have passed, and those do not run again.
import { ERR_INVALID_STATE } from '../core/errors.ts';
import fs from '../node/fs.ts';
import { relative, resolve } from '../path/posix.ts';
import type { EventData, Place } from './events.ts';
import { Test } from './test.ts';

interface Pass {
  name: string;
  passed_on_attempt: number;
  children: (Place & { name: string })[];
}
type Passes = Record<string, Pass | undefined>;

function readHistory(path: string): Passes[] {
  if (!fs.existsSync(path)) return [];
  try {
    const history: unknown = JSON.parse(String(fs.readFileSync(path, 'utf8')).trim() || '[]');
    if (Array.isArray(history)) return history;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw ERR_INVALID_STATE(`'${path}' is not a valid rerun file`);
}

/** A loop or a helper declares many tests in one place, so they are numbered. */
function keyMaker(folder: string): (place: Place) => string {
  const uses = new Map<string, number>();
  return ({ file = '', line, column }) => {
    const key = `${relative(folder, file)}:${line}:${column}`;
    const earlier = uses.get(key) ?? 0;
    uses.set(key, earlier + 1);
    return earlier === 0 ? key : `${key}:(${earlier})`;
  };
}

export class Attempts {
  readonly #path: string;
  readonly #history: Passes[];
  readonly #passes: Passes = {};
  readonly #keyToRun: (place: Place) => string;
  readonly #keyToRecord: (place: Place) => string;
  /** By nesting: the results that wait for their parent's. */
  readonly #siblings: Pass['children'][] = [];

  constructor(path: string, folder: string) {
    this.#path = resolve(folder, path);
    this.#history = readHistory(this.#path);
    this.#keyToRun = keyMaker(folder);
    this.#keyToRecord = keyMaker(folder);
  }

  get number(): number {
    return this.#history.length;
  }

  /** If the test passed before, stands in for its run. */
  replay(test: Test): boolean {
    const pass = test.place && this.#history.at(-1)?.[this.#keyToRun(test.place)];
    if (pass === undefined) return false;
    test.passedOnAttempt = pass.passed_on_attempt;
    if (test.type === 'suite') return false;
    for (const { name, ...place } of pass.children ?? []) void test.root.declare(Test, test, { name, place });
    return true;
  }

  record(type: string, { name, nesting, details, file, line, column }: EventData): void {
    const key = this.#keyToRecord({ file, line, column });
    const [children = []] = this.#siblings.splice(nesting + 1);
    this.#siblings[nesting] ??= [];
    this.#siblings[nesting].push({ name, file, line, column });
    if (type === 'test:pass')
      this.#passes[key] = { name, children, passed_on_attempt: details.passed_on_attempt ?? this.number };
  }

  save(): void {
    fs.writeFileSync(this.#path, JSON.stringify([...this.#history, this.#passes], null, 2));
  }
}
