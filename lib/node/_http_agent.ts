import { Agent, globalAgents } from '../http/agent.ts';

export default { Agent, globalAgent: globalAgents.http };
