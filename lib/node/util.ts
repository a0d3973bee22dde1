import { load } from 'eddy:library';
import { defineLazy } from '../core/properties.ts';
import { debuglog } from '../util/debuglog.ts';
import { deprecate } from '../util/deprecate.ts';
import { format, formatWithOptions } from '../util/format.ts';
import * as helpers from '../util/helpers.ts';
import { callbackify, promisify } from '../util/promisify.ts';
import * as types from '../util/types.ts';

const util = {
  ...helpers,
  _extend: deprecate(
    helpers._extend,
    'The `util._extend` API is deprecated. Please use Object.assign() instead.',
    'DEP0060',
  ),
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  promisify,
  types,
};

export default defineLazy(util, {
  _errnoException: () => load('util/system-errors')._errnoException,
  _exceptionWithHostPort: () => load('util/system-errors')._exceptionWithHostPort,
  convertProcessSignalToExitCode: () => load('util/system-errors').convertProcessSignalToExitCode,
  debounce: () => load('util/pacing').debounce,
  throttle: () => load('util/pacing').throttle,
  getCallSites: () => load('util/call-sites').getCallSites,
  diff: () => load('util/diff').diff,
  getSystemErrorMap: () => load('util/system-errors').getSystemErrorMap,
  getSystemErrorMessage: () => load('util/system-errors').getSystemErrorMessage,
  getSystemErrorName: () => load('util/system-errors').getSystemErrorName,
  inspect: () => load('util/inspect').inspect,
  isDeepStrictEqual: () => load('util/equal').isDeepStrictEqual,
  isPartialDeepStrictEqual: () => load('util/equal').isPartialDeepStrictEqual,
  MIMEParams: () => load('util/mime').MIMEParams,
  MIMEType: () => load('util/mime').MIMEType,
  parseArgs: () => load('util/parse-args').parseArgs,
  parseEnv: () => load('cli/env-file').parseEnv,
  stripVTControlCharacters: () => load('util/width').stripVTControlCharacters,
  styleText: () => load('util/style-text').styleText,
  transferableAbortController: () => load('events/abort-transfer').transferableAbortController,
  transferableAbortSignal: () => load('events/abort-transfer').transferableAbortSignal,
  TextDecoder: () => load('buffer/text-decoder').TextDecoder,
  TextEncoder: () => load('buffer/text-encoder').TextEncoder,
});
