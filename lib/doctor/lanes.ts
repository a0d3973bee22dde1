import type { Lane } from 'eddy:metrics';
import { describeLanes } from 'native:vitals';

export type LaneState = Lane;

export const readLanes = (): LaneState[] => JSON.parse(describeLanes());

export const describeKinds = ({ kinds }: LaneState): string =>
  kinds.map(({ name, running, queued }) => `${name} (${running} running, ${queued} waiting)`).join(', ');
