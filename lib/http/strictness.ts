// How much a server or a request accepts, from its options and the command line.
import { hasOption, optionValue } from 'native:engine';
import { kInsecure, kRelaxed, kStrict } from 'native:http_parser';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateInteger, validateOneOf } from '../core/validate.ts';
import { emitWarning } from '../process/warnings.ts';

export interface Strictness {
  maxHeaderSize?: number;
  insecureHTTPParser?: boolean;
  httpValidation?: keyof typeof LEVELS;
  joinDuplicateHeaders?: boolean;
}

const LEVELS = { strict: kStrict, relaxed: kRelaxed, insecure: kInsecure };
const isInsecureByDefault = hasOption('--insecure-http-parser');
let hasWarned = false;

export const defaultMaxHeaderSize = Number(optionValue('--max-http-header-size') ?? 16 * 1024);

export function adoptStrictness(target: Strictness, options: Strictness): void {
  const { maxHeaderSize, insecureHTTPParser, httpValidation, joinDuplicateHeaders } = options;
  if (maxHeaderSize !== undefined) validateInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) validateBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  if (joinDuplicateHeaders !== undefined) validateBoolean(joinDuplicateHeaders, 'options.joinDuplicateHeaders');
  if (httpValidation !== undefined) {
    validateOneOf(httpValidation, 'options.httpValidation', Object.keys(LEVELS));
    if (insecureHTTPParser !== undefined) {
      const reason = 'cannot be used together with options.insecureHTTPParser';
      throw ERR_INVALID_ARG_VALUE('options.httpValidation', httpValidation, reason);
    }
  }
  target.maxHeaderSize = maxHeaderSize;
  target.insecureHTTPParser = insecureHTTPParser;
  target.httpValidation = httpValidation;
  target.joinDuplicateHeaders = joinDuplicateHeaders;
}

export function validationLevel({ httpValidation, insecureHTTPParser }: Strictness): number {
  if (httpValidation !== undefined) return LEVELS[httpValidation];
  if (insecureHTTPParser !== undefined) return insecureHTTPParser ? kInsecure : kStrict;
  if (!isInsecureByDefault) return kStrict;
  if (!hasWarned) emitWarning('Using insecure HTTP parsing');
  hasWarned = true;
  return kInsecure;
}

export function headSizeLimit({ maxHeaderSize }: Strictness): number {
  return Math.min(maxHeaderSize || defaultMaxHeaderSize, 2 ** 28);
}
