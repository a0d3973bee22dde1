import { defineError } from '../core/errors.ts';
import { webInterface } from '../core/properties.ts';
import { Component, type Syntax } from './pattern-component.ts';
import {
  DEFAULT_PORTS,
  type Init,
  normalizers,
  PARTS,
  type PartName,
  type Parts,
  partsOf,
  resolveParts,
} from './pattern-parts.ts';
import { splitPattern } from './pattern-string.ts';
import { URL } from './url.ts';

type Input = string | Init | null | undefined;
type Components = Record<PartName, Component>;
type Options = { ignoreCase?: boolean } | null | undefined;
type Match = { inputs: Input[] } & Partial<Record<PartName, ReturnType<Component['exec']>>>;

const ERR_INVALID_URL_PATTERN = defineError('ERR_INVALID_URL_PATTERN', TypeError, 'Failed to construct URLPattern');
const ERR_BAD_ARGUMENT = defineError('ERR_INVALID_ARG_TYPE', TypeError, (rule: string) => rule);
const ERR_OPERATION_FAILED = defineError(
  'ERR_OPERATION_FAILED',
  TypeError,
  (verb: string) => `Failed to ${verb} URLPattern`,
);

const PLAIN: Syntax = { delimiter: '', prefix: '' };
const HOST: Syntax = { delimiter: '.', prefix: '' };
const PATH: Syntax = { delimiter: '/', prefix: '/' };

const compileProtocol = (text: string): Component => new Component(text, PLAIN, normalizers.protocol, false);
const isSpecial = (protocol: Component): boolean => DEFAULT_PORTS.keys().some((name) => protocol.test(name));

function readInput(input: unknown): string | Init {
  if (typeof input === 'string') return input.toWellFormed();
  if (input !== undefined && typeof input !== 'object') throw ERR_BAD_ARGUMENT('Input must be an object or a string');
  const init: Init = {};
  for (const name of [...PARTS, 'baseURL'] as const) {
    const value = (input as Init | null | undefined)?.[name];
    if (value !== undefined) init[name] = `${value}`.toWellFormed();
  }
  return init;
}

function compile(input: string | Init, baseURL: string | undefined, ignoresCase: boolean): Components {
  let init = input as Init;
  if (typeof input === 'string') {
    init = { ...splitPattern(input, (text) => isSpecial(compileProtocol(text))), baseURL };
    if (baseURL === undefined && init.protocol === undefined)
      throw new TypeError('A relative pattern needs a base URL');
  } else if (baseURL !== undefined) {
    throw new TypeError('Only a string can have a separate base URL');
  }
  const parts = resolveParts(init, true);
  const make = (name: PartName, syntax = PLAIN, encode = normalizers[name], ignores = false): Component =>
    new Component(parts[name] ?? '*', syntax, encode, ignores);
  const protocol = make('protocol');
  const hasSegments = isSpecial(protocol);
  return {
    protocol,
    username: make('username'),
    password: make('password'),
    hostname: make('hostname', HOST, /^(?:\[.|[\\{]\[)/.test(parts.hostname ?? '') ? normalizers.ipv6 : undefined),
    port: make('port'),
    pathname: make(
      'pathname',
      hasSegments ? PATH : PLAIN,
      hasSegments ? undefined : normalizers.opaquePath,
      ignoresCase,
    ),
    search: make('search', PLAIN, undefined, ignoresCase),
    hash: make('hash', PLAIN, undefined, ignoresCase),
  };
}

/** Undefined for what is not a URL. */
function partsToMatch(input: string | Init, baseURL: unknown, verb: string): Parts | undefined {
  if (baseURL !== undefined && baseURL !== null && typeof baseURL !== 'string')
    throw ERR_BAD_ARGUMENT('baseURL must be a string');
  if (typeof input === 'string') {
    const url = URL.parse(input, baseURL);
    return url === null ? undefined : partsOf(url);
  }
  if (baseURL !== undefined) throw ERR_OPERATION_FAILED(verb);
  try {
    return resolveParts(input, false);
  } catch {
    return undefined;
  }
}

export class URLPattern {
  readonly #components: Components;

  constructor(...[input, second, third]: [Input?, (string | Options)?, Options?]) {
    const given = readInput(input);
    const hasBase = typeof second === 'string' || arguments.length > 2;
    if (hasBase && (second ?? null) !== null && typeof second !== 'string')
      throw ERR_BAD_ARGUMENT('second argument must be a string');
    const options = (hasBase ? third : second) as Options;
    if (options !== undefined && typeof options !== 'object') throw ERR_BAD_ARGUMENT('options must be an object');
    const ignoresCase = Boolean(options?.ignoreCase);
    try {
      this.#components = compile(given, hasBase ? `${second}` : undefined, ignoresCase);
    } catch (cause) {
      throw Object.defineProperty(ERR_INVALID_URL_PATTERN(), 'cause', {
        value: cause,
        writable: true,
        configurable: true,
      });
    }
  }

  static #componentsOf(pattern: unknown): Components {
    if (typeof pattern === 'object' && pattern !== null && #components in pattern) return pattern.#components;
    throw new TypeError('Illegal invocation');
  }

  static {
    for (const name of PARTS) {
      Object.defineProperty(URLPattern.prototype, name, {
        configurable: true,
        get(this: unknown): string {
          return URLPattern.#componentsOf(this)[name].pattern;
        },
      });
    }
  }

  get hasRegExpGroups(): boolean {
    return Object.values(URLPattern.#componentsOf(this)).some((component) => component.hasRegExpGroups);
  }

  test(input: Input = undefined, baseURL: string | undefined = undefined): boolean {
    const components = URLPattern.#componentsOf(this);
    const parts = partsToMatch(readInput(input), baseURL, 'test');
    return parts !== undefined && PARTS.every((name) => components[name].test(parts[name] ?? ''));
  }

  exec(input: Input = undefined, baseURL: string | undefined = undefined): Match | null {
    const components = URLPattern.#componentsOf(this);
    const given = readInput(input);
    const parts = partsToMatch(given, baseURL, 'exec');
    if (parts === undefined || !PARTS.every((name) => components[name].test(parts[name] ?? ''))) return null;
    const match: Match = { inputs: baseURL === undefined ? [given] : [given, baseURL] };
    for (const name of PARTS) match[name] = components[name].exec(parts[name] ?? '');
    return Object.setPrototypeOf(match, null);
  }
}

webInterface(URLPattern);
