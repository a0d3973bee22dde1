import { callerScript } from 'native:buffer';
import { warnDeprecated } from '../process/warnings.ts';
import { decode, encode, toASCII, toUnicode, ucs2 } from '../url/punycode.ts';

if (!callerScript()?.includes('/node_modules/')) {
  warnDeprecated('The `punycode` module is deprecated. Please use a userland alternative instead.', 'DEP0040');
}

export default { version: '2.1.0', ucs2, decode, encode, toASCII, toUnicode };
