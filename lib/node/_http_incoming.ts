import { IncomingMessage } from '../http/incoming.ts';

export default { IncomingMessage };
