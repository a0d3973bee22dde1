import { engineConsole } from '../console/setup.ts';
import { close, open, url, waitForDebugger } from '../inspector/listener.ts';
import { Network } from '../inspector/network.ts';
import { Session } from '../inspector/session.ts';

export default { open, close, url, waitForDebugger, console: engineConsole, Session, Network };
