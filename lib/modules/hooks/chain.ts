// Runs a list of hooks, newest first. Each may call the next, and the last "next" is the loader's own step.
import { load } from 'eddy:library';
import { ERR_INVALID_ARG_VALUE, ERR_INVALID_RETURN_VALUE } from '../../core/errors.ts';
import { validateObject, validateString } from '../../core/validate.ts';
import { emitWarning } from '../../process/warnings.ts';
import { isAnyArrayBuffer } from '../../util/types.ts';
import { ERR_INVALID_RETURN_PROPERTY_VALUE, ERR_LOADER_CHAIN_INCOMPLETE } from '../errors.ts';
import type { Loaded, Resolved } from '../esm/types.ts';

export type Step = 'resolve' | 'load';
export type Hook = (input: string, context: object, next: (input: string, context?: object) => unknown) => unknown;
type Answer = Partial<Resolved & Loaded>;

let hasWarnedOfOldName = false;

const isUrl = (value: unknown): boolean => typeof value === 'string' && load('url/url').URL.canParse(value);
const isAbsent = (value: unknown): boolean => value === undefined || value === null;

function check(step: Step, who: string, answer: Answer, isStrict: boolean): void {
  const demand = (isMet: boolean, expected: string, property: keyof Answer): void => {
    if (!isMet) throw ERR_INVALID_RETURN_PROPERTY_VALUE(expected, who, property, answer[property]);
  };
  const { url, format, source, importAttributes, responseURL } = answer;
  if (step === 'resolve') {
    demand(isStrict ? isUrl(url) : typeof url === 'string', 'a URL string', 'url');
    demand(isAbsent(importAttributes) || typeof importAttributes === 'object', 'an object', 'importAttributes');
  } else {
    const isSource = typeof source === 'string' || isAnyArrayBuffer(source) || ArrayBuffer.isView(source);
    const needsNone =
      isStrict || format === 'builtin' || format === 'addon' || (format === 'commonjs' && source === null);
    demand(isSource || (isAbsent(source) && needsNone), 'a string, an ArrayBuffer, or a TypedArray', 'source');
    demand(
      responseURL === undefined || !isStrict || isUrl(responseURL),
      'undefined or a fully resolved URL string',
      'responseURL',
    );
  }
  demand(isAbsent(format) || typeof format === 'string', 'a string', 'format');
}

export function runSyncChain<C extends object, R>(
  step: Step,
  hooks: Hook[],
  input: string,
  context: C,
  last: (input: string, context: C) => R,
): R {
  const call = (index: number, given: string): R => {
    if (index < 0) return last(given, context);
    let hasPassedOn = false;
    const answer = hooks[index](given, context, (next, changes) => {
      hasPassedOn = true;
      Object.assign(context, changes);
      return call(index - 1, next);
    }) as Answer;
    if (!hasPassedOn && !answer?.shortCircuit) {
      throw ERR_INVALID_RETURN_PROPERTY_VALUE('true', step, 'shortCircuit', answer?.shortCircuit);
    }
    check(step, step, answer ?? {}, false);
    return answer as R;
  };
  return call(hooks.length - 1, input);
}

/** `importAssertions` is the old name of `importAttributes`. */
function allowOldName(holder: { importAttributes?: unknown }): void {
  const warn = (): void => {
    if (!hasWarnedOfOldName) emitWarning('Use `importAttributes` instead of `importAssertions`', 'ExperimentalWarning');
    hasWarnedOfOldName = true;
  };
  const given = Object.getOwnPropertyDescriptor(holder, 'importAssertions');
  const set = (value: unknown): void => {
    warn();
    holder.importAttributes = value;
  };
  const get = (): unknown => {
    warn();
    return holder.importAttributes;
  };
  Reflect.defineProperty(holder, 'importAssertions', { get, set, enumerable: false, configurable: true });
  if (given?.value !== undefined) set(given.value);
}

export async function runAsyncChain<C extends object, R>(
  step: Step,
  hooks: { url: string; hook: Hook }[],
  input: string,
  context: C,
  last: (input: string, context: C) => R,
): Promise<R> {
  const nextName = step === 'load' ? 'nextLoad' : 'nextResolve';
  let isComplete = false;
  let deepest = '';
  const call = async (index: number, given: string): Promise<R> => {
    if (index < 0) {
      isComplete = true;
      return last(given, context);
    }
    const who = `${hooks[index].url} '${step}'`;
    const caller = `${who} hook's ${nextName}()`;
    const next = async (passed: string, changes?: object): Promise<R> => {
      validateString(passed, `${caller} ${step === 'load' ? 'url' : 'specifier'}`);
      if (step === 'load' && !isUrl(passed))
        throw ERR_INVALID_ARG_VALUE(`${caller} url`, passed, 'should be a URL string');
      if (changes) validateObject(changes, `${caller} context`);
      Object.assign(context, changes);
      return call(index - 1, passed);
    };
    deepest = who;
    const { hook } = hooks[index];
    const answer = (await hook(given, context, Object.defineProperty(next, 'name', { value: nextName }))) as Answer;
    if (typeof answer !== 'object' || answer === null) throw ERR_INVALID_RETURN_VALUE('an object', caller, answer);
    if (answer.shortCircuit === true) isComplete = true;
    return answer as R;
  };
  allowOldName(context);
  const answer = await call(hooks.length - 1, input);
  allowOldName(answer as Answer);
  if (!isComplete) throw ERR_LOADER_CHAIN_INCOMPLETE(deepest);
  if (hooks.length > 0) check(step, `${hooks.at(-1)?.url} '${step}'`, answer as Answer, true);
  return answer;
}
