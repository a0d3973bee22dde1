import { warnDeprecated } from '../process/warnings.ts';
import util from './util.ts';

warnDeprecated('sys is deprecated. Use `node:util` instead.', 'DEP0025');

export default util;
