import { load } from 'eddy:library';
import { validateObject } from '../core/validate.ts';
import { useProxies } from '../fetch/proxy.ts';
import { process } from '../process/process.ts';
import { Agent, globalAgentOptions, globalAgents } from './agent.ts';
import { type ProxyEnvironment, proxyUrl } from './proxy.ts';

/** Returns a function that puts back what was there before. */
export function setGlobalProxyFromEnv(proxyEnv: ProxyEnvironment = process.env): () => void {
  validateObject(proxyEnv, 'proxyEnv');
  const [plain, secure] = ['http:', 'https:'].map((protocol) => proxyUrl(protocol, proxyEnv));
  const https = load('node/https').default;
  const before = { plain: globalAgents.http, secure: https.globalAgent };
  const options = { ...globalAgentOptions(), proxyEnv };
  if (plain) globalAgents.http = new Agent(options);
  if (secure) https.globalAgent = new https.Agent(options);
  const restoreFetch = useProxies(proxyEnv);
  return () => {
    restoreFetch();
    globalAgents.http = before.plain;
    https.globalAgent = before.secure;
  };
}
