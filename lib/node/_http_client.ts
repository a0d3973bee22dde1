import { ClientRequest } from '../http/client.ts';

export default { ClientRequest };
