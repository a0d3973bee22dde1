import { load } from 'eddy:library';
import { role } from '../cluster/setup.ts';

export default load(role.isWorker ? 'cluster/child' : 'cluster/primary').cluster;
