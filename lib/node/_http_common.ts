import { hasInvalidCharacter, isToken } from '../http/field-rules.ts';
import { METHODS } from '../http/methods.ts';
import { HTTPParser } from '../http/public-parser.ts';

export default {
  _checkInvalidHeaderChar: hasInvalidCharacter,
  _checkIsHttpToken: isToken,
  CRLF: '\r\n',
  methods: METHODS,
  HTTPParser,
};
