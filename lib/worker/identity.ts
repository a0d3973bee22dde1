// Functions rather than constants, since every thread starts from the same snapshot.
import { identity, kThreadId } from 'native:thread_identity';

export const threadId = (): number => identity[kThreadId];
export const isMainThread = (): boolean => identity[kThreadId] === 0;
