// Text as a terminal shows it.
import { countColumns } from 'native:width';
import { validateString } from '../core/validate.ts';

const OPERATING_SYSTEM_COMMAND = String.raw`\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)`;
const CONTROL_SEQUENCE = String.raw`[\x1b\x9b][[\]()#;?]*(?:\d{1,4}(?:[;:]\d{0,4})*)?[\dA-PR-TZcf-nq-uy=><~]`;
const ESCAPES = new RegExp(`${OPERATING_SYSTEM_COMMAND}|${CONTROL_SEQUENCE}`, 'g');
const BEYOND_PRINTABLE_ASCII = /[^ -~]/;

export function stripVTControlCharacters(text: string): string {
  validateString(text, 'str');
  return text.replace(ESCAPES, '');
}

export function widthOf(text: string): number {
  if (!BEYOND_PRINTABLE_ASCII.test(text)) return text.length;
  return countColumns(text.replace(ESCAPES, '').normalize());
}
