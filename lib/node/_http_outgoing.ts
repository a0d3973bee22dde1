import { validateHeaderName, validateHeaderValue } from '../http/field-rules.ts';
import { OutgoingMessage } from '../http/outgoing.ts';

export default { OutgoingMessage, validateHeaderName, validateHeaderValue };
