import { globalAgentOptions } from '../http/agent.ts';
import { ClientRequest } from '../http/client.ts';
import { type RequestArguments, readArguments } from '../http/client-options.ts';
import { Agent } from '../https/agent.ts';
import { Server } from '../https/server.ts';

function request(...args: RequestArguments): ClientRequest {
  const [options, onResponse] = readArguments(...args);
  options._defaultAgent = https.globalAgent;
  return new ClientRequest(options, onResponse);
}

const https = {
  Agent,
  globalAgent: new Agent(globalAgentOptions()),
  Server,
  createServer: function createServer(...args: ConstructorParameters<typeof Server>) {
    return new Server(...args);
  },
  get: (...args: RequestArguments): ClientRequest => request(...args).end(),
  request,
};

export default https;
