// `util.parseArgs`: arguments become tokens, and tokens become values.
import { hasOption } from 'native:engine';
import { defineError, ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateArray, validateBoolean, validateObject, validateString } from '../core/validate.ts';
import { process } from '../process/process.ts';

type Value = string | boolean;

interface OptionSpec {
  type: 'string' | 'boolean';
  short?: string;
  multiple?: boolean;
  default?: Value | Value[];
}

interface OptionToken {
  kind: 'option';
  name: string;
  rawName: string;
  index: number;
  value: string | undefined;
  inlineValue: boolean | undefined;
}

type Token =
  | OptionToken
  | { kind: 'positional'; index: number; value: string }
  | { kind: 'option-terminator'; index: number };
type Specs = Map<string, OptionSpec>;

interface Rules {
  specs: Specs;
  strict: boolean;
  allowPositionals: boolean;
  allowNegative: boolean;
}

const ERR_PARSE_ARGS_INVALID_OPTION_VALUE = defineError(
  'ERR_PARSE_ARGS_INVALID_OPTION_VALUE',
  TypeError,
  (text: string) => text,
);
const ERR_PARSE_ARGS_UNKNOWN_OPTION = defineError(
  'ERR_PARSE_ARGS_UNKNOWN_OPTION',
  TypeError,
  (option: string, hint: boolean) => {
    const advice =
      ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
      `as in '-- ${JSON.stringify(option)}`;
    return `Unknown option '${option}'${hint ? advice : ''}`;
  },
);
const ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL = defineError(
  'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL',
  TypeError,
  (argument: string) => `Unexpected argument '${argument}'. This command does not take positional arguments`,
);

/** A copy that inherits nothing, so that a polluted `Object.prototype` changes no setting. */
const ownPartOf = <T extends object>(source: T): T => Object.assign(Object.create(null), source);
const looksLikeOption = (text: string | undefined): boolean =>
  typeof text === 'string' && text.length > 1 && text[0] === '-';

function readSpec(name: string, given: OptionSpec): OptionSpec {
  const path = `options.${name}`;
  validateObject(given, path);
  const spec = ownPartOf(given);
  if (spec.type !== 'string' && spec.type !== 'boolean')
    throw ERR_INVALID_ARG_TYPE(`${path}.type`, "('string|boolean')", spec.type);
  if ('short' in spec) {
    validateString(spec.short, `${path}.short`);
    if (spec.short.length !== 1) throw ERR_INVALID_ARG_VALUE(`${path}.short`, spec.short, 'must be a single character');
  }
  if ('multiple' in spec) validateBoolean(spec.multiple, `${path}.multiple`);
  const check = (value: unknown, where: string): void => {
    if (typeof value !== spec.type) throw ERR_INVALID_ARG_TYPE(where, spec.type, value);
  };
  if (spec.default !== undefined && spec.multiple) {
    validateArray(spec.default, `${path}.default`);
    for (const [i, value] of spec.default.entries()) check(value, `${path}.default[${i}]`);
  } else if (spec.default !== undefined) {
    check(spec.default, `${path}.default`);
  }
  return spec;
}

function tokenize(args: string[], specs: Specs): Token[] {
  const tokens: Token[] = [];
  const takesValue = (name: string): boolean => specs.get(name)?.type === 'string';
  let next = 0;
  const addOption = (name: string, rawName: string, index: number, inline?: string): void => {
    const following = inline === undefined && takesValue(name) && next < args.length ? args[next++] : undefined;
    const value = inline ?? following;
    tokens.push({
      kind: 'option',
      name,
      rawName,
      index,
      value,
      inlineValue: value === undefined ? undefined : inline !== undefined,
    });
  };
  const addShortGroup = (letters: string, index: number): void => {
    for (let at = 0; at < letters.length; at++) {
      const name = [...specs].find(([, { short }]) => short === letters[at])?.[0] ?? letters[at];
      const rest = takesValue(name) ? letters.slice(at + 1) : '';
      addOption(name, `-${letters[at]}`, index, rest || undefined);
      at += rest.length;
    }
  };
  let optionsEnded = false;
  while (next < args.length) {
    const index = next++;
    const argument = args[index];
    if (optionsEnded || !looksLikeOption(argument)) {
      tokens.push({ kind: 'positional', index, value: argument });
    } else if (argument === '--') {
      tokens.push({ kind: 'option-terminator', index });
      optionsEnded = true;
    } else if (argument[1] === '-') {
      const equals = argument.indexOf('=', 3);
      const rawName = equals < 0 ? argument : argument.slice(0, equals);
      addOption(rawName.slice(2), rawName, index, equals < 0 ? undefined : argument.slice(equals + 1));
    } else {
      addShortGroup(argument.slice(1), index);
    }
  }
  return tokens;
}

function checkUsage(
  { name, rawName, value, inlineValue }: OptionToken,
  { specs, allowNegative, allowPositionals }: Rules,
): void {
  const negates =
    !specs.has(name) && allowNegative && name.startsWith('no-') && specs.get(name.slice(3))?.type === 'boolean';
  const longName = negates ? name.slice(3) : name;
  const spec = specs.get(longName);
  if (spec === undefined) throw ERR_PARSE_ARGS_UNKNOWN_OPTION(rawName, allowPositionals);
  const forms = `${spec.short ? `-${spec.short}, ` : ''}--${longName}`;
  if (spec.type === 'string' && typeof value !== 'string') {
    throw ERR_PARSE_ARGS_INVALID_OPTION_VALUE(`Option '${forms} <value>' argument missing`);
  }
  if (spec.type === 'boolean' && value !== undefined) {
    throw ERR_PARSE_ARGS_INVALID_OPTION_VALUE(`Option '${forms}' does not take an argument`);
  }
  if (inlineValue || !looksLikeOption(value)) return;
  const example = `'--${name}=-XYZ'${rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`}`;
  throw ERR_PARSE_ARGS_INVALID_OPTION_VALUE(
    `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${example}.`,
  );
}

function store(values: Record<string, Value | Value[]>, token: OptionToken, rules: Rules): void {
  if (rules.strict) checkUsage(token, rules);
  const negates = rules.allowNegative && token.name.startsWith('no-') && token.value === undefined;
  if (negates) token.name = token.name.slice(3);
  const { name, value = !negates } = token;
  if (name === '__proto__') return;
  if (!rules.specs.get(name)?.multiple) values[name] = value;
  else if (values[name] === undefined) values[name] = [value];
  else (values[name] as Value[]).push(value);
}

interface Config extends Partial<Omit<Rules, 'specs'>> {
  args?: string[];
  options?: Record<string, OptionSpec>;
  tokens?: boolean;
}

export function parseArgs(given: Config = {}) {
  const config = ownPartOf(given);
  const args = config.args ?? process.argv.slice(hasOption('--eval') || hasOption('--print') ? 1 : 2);
  const strict = config.strict ?? true;
  const switches = {
    strict,
    allowPositionals: config.allowPositionals ?? !strict,
    tokens: config.tokens ?? false,
    allowNegative: config.allowNegative ?? false,
  };
  const options = config.options ?? {};
  validateArray(args, 'args');
  for (const [name, value] of Object.entries(switches)) validateBoolean(value, name);
  validateObject(options, 'options');
  const specs: Specs = new Map(Object.entries(options).map(([name, spec]) => [name, readSpec(name, spec)]));
  const rules = { ...switches, specs };

  const tokens = tokenize(args, specs);
  const values: Record<string, Value | Value[]> = Object.create(null);
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === 'option') store(values, token, rules);
    if (token.kind !== 'positional') continue;
    if (!rules.allowPositionals) throw ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL(token.value);
    positionals.push(token.value);
  }
  for (const [name, spec] of specs)
    if (spec.default !== undefined && name !== '__proto__') values[name] ??= spec.default;
  return switches.tokens ? { values, positionals, tokens } : { values, positionals };
}
