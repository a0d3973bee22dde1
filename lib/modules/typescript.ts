// TypeScript runs with its types blanked out, so lines and columns stay as they were.
import { load } from 'eddy:library';
import { kStrippedTypes, recall, remember } from 'native:compile_cache';
import { ERR_INVALID_ARG_VALUE } from '../core/errors.ts';
import { validateBoolean, validateObject, validateOneOf, validateString } from '../core/validate.ts';
import { warnExperimental } from '../process/warnings.ts';
import { withoutBom } from './format.ts';
import { isInPackage } from './locations.ts';

interface Diagnostic {
  code?: string;
  message: string;
  snippet: string;
  startLine: number;
}

function strip(source: string, filename: string): string {
  const { transformSync } = load('vendor/amaro');
  try {
    return transformSync(source, { mode: 'strip-only', filename }).code;
  } catch (thrown) {
    const { code, message, snippet, startLine } = thrown as Diagnostic;
    const { ERR_INVALID_TYPESCRIPT_SYNTAX, ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX } = load('modules/errors');
    if (code !== 'InvalidSyntax' && code !== 'UnsupportedSyntax') throw thrown;
    const error = (code === 'InvalidSyntax' ? ERR_INVALID_TYPESCRIPT_SYNTAX : ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX)(
      message,
    );
    load('process/source-place').putAboveStack(error, `${filename}:${startLine}\n${snippet}`);
    throw error;
  }
}

export function stripFile(text: string, filename: string): string {
  if (isInPackage(filename)) throw load('modules/errors').ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING(filename);
  const source = withoutBom(text);
  const known = recall(kStrippedTypes, source);
  if (known !== undefined) return known;
  const stripped = strip(source, filename);
  remember(kStrippedTypes, source, stripped);
  return stripped;
}

/** `failure` is why `code` is not JavaScript. If it is not TypeScript either, that failure stands. */
export function stripAfterFailure(code: string, name: string, failure: Error): string {
  try {
    return stripFile(code, name);
  } catch (error) {
    const { message } = error as Diagnostic;
    failure.stack = failure.stack?.replace('\n\nSyntaxError', (header) => `\n${message}${header}`);
    throw failure;
  }
}

export function stripTypeScriptTypes(
  code: string,
  options: { mode?: string; sourceMap?: boolean; sourceUrl?: string } = {},
): string {
  warnExperimental('stripTypeScriptTypes');
  validateString(code, 'code');
  validateObject(options, 'options');
  const { mode = 'strip', sourceMap = false, sourceUrl = '' } = options;
  validateOneOf(mode, 'options.mode', ['strip']);
  validateBoolean(sourceMap, 'options.sourceMap');
  validateString(sourceUrl, 'options.sourceUrl');
  if (sourceMap) throw ERR_INVALID_ARG_VALUE('options.sourceMap', sourceMap, 'must be one of: false, undefined');
  return strip(code, sourceUrl) + (sourceUrl && `\n\n//# sourceURL=${sourceUrl}`);
}
