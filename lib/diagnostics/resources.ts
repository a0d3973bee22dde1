// What is keeping the loop alive, in the forms that `process` gives.
import { load } from 'eddy:library';
import { holds, pendingJobTypes } from 'native:holds';
import { kRefedImmediates, kRefedTimers, schedule } from 'native:loop';

const CLASS_NAMES: Record<string, string | undefined> = {
  TCPWRAP: 'TCPSocketWrap',
  TCPSERVERWRAP: 'TCPServerWrap',
  PIPEWRAP: 'PipeWrap',
  PIPESERVERWRAP: 'PipeWrap',
  TTYWRAP: 'TTYWrap',
  UDPWRAP: 'UDPWrap',
  PROCESSWRAP: 'ProcessWrap',
  SIGNALWRAP: 'SignalWrap',
  FSEVENTWRAP: 'FSEventWrap',
  STATWATCHER: 'StatWatcher',
  MESSAGEPORT: 'MessagePort',
  WORKER: 'Worker',
  FSREQCALLBACK: 'FSReqCallback',
  FSREQPROMISE: 'FSReqPromise',
  GETADDRINFOREQWRAP: 'GetAddrInfoReqWrap',
  GETNAMEINFOREQWRAP: 'GetNameInfoReqWrap',
};

export function getActiveResourcesInfo(): string[] {
  const types = [...pendingJobTypes(), ...holds(false).map(({ type }) => type)];
  return [
    ...types.map((type) => CLASS_NAMES[type] ?? type),
    ...new Array<string>(schedule[kRefedTimers]).fill('Timeout'),
    ...new Array<string>(schedule[kRefedImmediates]).fill('Immediate'),
  ];
}

export function getActiveHandles(): object[] {
  return holds(false).map(({ handle }) => load('net/socket').ownerOf(handle) ?? handle);
}

export function getActiveRequests(): object[] {
  return pendingJobTypes().map((type) => ({ type: CLASS_NAMES[type] ?? type }));
}
