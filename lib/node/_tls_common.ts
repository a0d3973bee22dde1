import { warnDeprecated } from '../process/warnings.ts';
import tls from './tls.ts';

warnDeprecated('The _tls_common module is deprecated. Use `node:tls` instead.', 'DEP0192');

const { SecureContext, createSecureContext } = tls;

export default { SecureContext, createSecureContext };
