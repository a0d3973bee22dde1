import { defineError, describeValue } from '../core/errors.ts';

const plain = (message: string): string => message;

export const requireStackNote = (stack: string[]): string =>
  stack.length === 0 ? '' : `\nRequire stack:\n- ${stack.join('\n- ')}`;

export function moduleNotFound(specifier: string, requireStack: string[]): Error {
  const error = new Error(`Cannot find module '${specifier}'${requireStackNote(requireStack)}`);
  Error.captureStackTrace(error, moduleNotFound);
  return Object.assign(error, { code: 'MODULE_NOT_FOUND', requireStack });
}

export const ERR_UNKNOWN_BUILTIN_MODULE = defineError(
  'ERR_UNKNOWN_BUILTIN_MODULE',
  Error,
  (specifier: string) => `No such built-in module: ${specifier}`,
);

export const ERR_REQUIRE_ESM = defineError(
  'ERR_REQUIRE_ESM',
  Error,
  (filename: string, parent: string | undefined, advice: string) =>
    `require() of ES Module ${filename}${parent ? ` from ${parent}` : ''} not supported.\n${advice}`,
);

export const ERR_REQUIRE_ASYNC_MODULE = defineError(
  'ERR_REQUIRE_ASYNC_MODULE',
  Error,
  (details: string) => `require() cannot be used on an ESM graph with top-level await. Use import() instead.${details}`,
);

export const ERR_REQUIRE_CYCLE_MODULE = defineError(
  'ERR_REQUIRE_CYCLE_MODULE',
  Error,
  (action: string, parent: string | undefined) => `Cannot ${action} in a cycle.${parent ? ` (from ${parent})` : ''}`,
);

export const ERR_UNKNOWN_FILE_EXTENSION = defineError(
  'ERR_UNKNOWN_FILE_EXTENSION',
  TypeError,
  (extension: string, path: string) => `Unknown file extension "${extension}" for ${path}`,
);

export const ERR_UNKNOWN_MODULE_FORMAT = defineError(
  'ERR_UNKNOWN_MODULE_FORMAT',
  RangeError,
  (format: unknown, url: string) => `Unknown module format: ${format} for URL ${url}`,
);

export const ERR_UNSUPPORTED_ESM_URL_SCHEME = defineError(
  'ERR_UNSUPPORTED_ESM_URL_SCHEME',
  Error,
  (protocol: string) =>
    'Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. ' +
    `Received protocol '${protocol}'`,
);

export const ERR_UNSUPPORTED_RESOLVE_REQUEST = defineError(
  'ERR_UNSUPPORTED_RESOLVE_REQUEST',
  TypeError,
  (specifier: string, base: string) =>
    `Failed to resolve module specifier "${specifier}" from "${base}": ` +
    'Invalid relative URL or base scheme is not hierarchical.',
);

export const ERR_INVALID_MODULE_SPECIFIER = defineError(
  'ERR_INVALID_MODULE_SPECIFIER',
  TypeError,
  (specifier: string, reason: string, importer?: string) =>
    `Invalid module "${specifier}" ${reason}${importer ? ` imported from ${importer}` : ''}`,
);

export const ERR_INPUT_TYPE_NOT_ALLOWED = defineError(
  'ERR_INPUT_TYPE_NOT_ALLOWED',
  Error,
  '--input-type can only be used with string input via --eval, --print, or STDIN',
);

export const ERR_EVAL_ESM_CANNOT_PRINT = defineError(
  'ERR_EVAL_ESM_CANNOT_PRINT',
  Error,
  '--print cannot be used with ESM input',
);

export const ERR_IMPORT_ATTRIBUTE_MISSING = defineError(
  'ERR_IMPORT_ATTRIBUTE_MISSING',
  TypeError,
  (url: string, type: string) => `Module "${url}" needs an import attribute of "type: ${type}"`,
);

export const ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE = defineError(
  'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE',
  TypeError,
  (url: string, type: string) => `Module "${url}" is not of type "${type}"`,
);

export const ERR_IMPORT_ATTRIBUTE_UNSUPPORTED = defineError(
  'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED',
  TypeError,
  (key: string, value: string) => `Import attribute "${key}" with value "${value}" is not supported`,
);

export const ERR_SOURCE_PHASE_NOT_DEFINED = defineError(
  'ERR_SOURCE_PHASE_NOT_DEFINED',
  SyntaxError,
  (url: string) => `Source phase import object is not defined for module '${url}'`,
);

export const ERR_LOADER_CHAIN_INCOMPLETE = defineError(
  'ERR_LOADER_CHAIN_INCOMPLETE',
  Error,
  (hook: string) =>
    `"${hook}" did not call the next hook in its chain and did not explicitly signal a short circuit. ` +
    "If this is intentional, include `shortCircuit: true` in the hook's return.",
);

export const ERR_INVALID_RETURN_PROPERTY_VALUE = defineError(
  'ERR_INVALID_RETURN_PROPERTY_VALUE',
  TypeError,
  (expected: string, hook: string, property: string, value: unknown) =>
    `Expected ${expected} to be returned for the "${property}" from the "${hook}" hook but got ${describeValue(value)}.`,
);

export const ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING = defineError(
  'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING',
  Error,
  (file: string) => `Stripping types is currently unsupported for files under node_modules, for "${file}"`,
);

export const ERR_INVALID_TYPESCRIPT_SYNTAX = defineError('ERR_INVALID_TYPESCRIPT_SYNTAX', SyntaxError, plain);
export const ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX = defineError('ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX', SyntaxError, plain);
