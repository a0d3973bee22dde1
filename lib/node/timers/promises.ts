import { scheduler, setImmediate, setInterval, setTimeout } from '../../loop/timer-promises.ts';

export default { setTimeout, setImmediate, setInterval, scheduler };
