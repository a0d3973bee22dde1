// Async ids, and the stack of resources whose callbacks are running.
import { tracking } from '../loop/context.ts';

export interface Identity {
  readonly id: number;
  readonly triggerId: number;
  destroyed: boolean;
}

const MAIN_SCRIPT_ID = 1;
const outermostResource = {};
const resources: object[] = [];
const identities: Identity[] = [];
let lastId = MAIN_SCRIPT_ID;

// A base class that returns its argument lets a subclass put a private field on any object, even a frozen promise.
const Adopt = function (target: object) {
  return target;
} as unknown as new (
  target: object,
) => object;

class Identified extends Adopt {
  #identity: Identity | undefined;

  static get(resource: object): Identity | undefined {
    return #identity in resource ? resource.#identity : undefined;
  }

  static set(resource: object, identity: Identity): void {
    (#identity in resource ? resource : new Identified(resource)).#identity = identity;
  }
}

export const identityOf = Identified.get;

/** Gives `resource` a new id, even if it had one. */
export function identify(resource: object, triggerId = currentId()): Identity {
  const identity = { id: ++lastId, triggerId, destroyed: false };
  Identified.set(resource, identity);
  return identity;
}

export function currentId(): number {
  return identities.at(-1)?.id ?? (tracking.inMainScript ? MAIN_SCRIPT_ID : 0);
}

export function currentTriggerId(): number {
  return identities.at(-1)?.triggerId ?? 0;
}

export function currentResource(): object {
  return resources.at(-1) ?? outermostResource;
}

export function isInsideResource(): boolean {
  return resources.length > 0;
}

export function enter(resource: object, identity: Identity): void {
  resources.push(resource);
  identities.push(identity);
}

/** Does nothing unless `resource` is the current one: tracking may have begun inside its callback. */
export function leave(resource: object): void {
  if (currentResource() !== resource) return;
  resources.pop();
  identities.pop();
}
