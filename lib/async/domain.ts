// Domains, on top of async hooks: a resource remembers the domain that was active when it was made.
import { setCapturing } from 'native:uncaught';
import { legacyConstructor } from '../core/legacy.ts';
import { defineHidden } from '../core/properties.ts';
import type { AnyFunction } from '../core/validate.ts';
import { EventEmitter } from '../events/emitter.ts';
import { process } from '../process/process.ts';
import { captureMethods } from '../process/uncaught.ts';
import { currentResource } from './execution.ts';
import { addListener } from './tracker.ts';

interface Member {
  domain?: Domain | null;
}

const stack: Domain[] = [];
const madeIn = new WeakMap<object, Domain>();

export const domains = { _stack: stack, active: null as Domain | null | undefined };

const isObject = (value: unknown): value is object => Object(value) === value;
const isHeard = (domain: Domain): boolean => domain.listenerCount('error') > 0;
const activeDomain = (): Domain | null | undefined => (process as Member).domain;

function activate(domain: Domain | null | undefined): void {
  domains.active = domain;
  (process as Member).domain = domain;
  setCapturing(stack.some(isHeard));
}

function annotate(error: unknown, domain: Domain, details: object): void {
  if (!isObject(error)) return;
  Object.assign(error, details);
  defineHidden(error, { domain });
}

function callIn(domain: Domain, fn: AnyFunction, self: unknown, args: unknown[]): unknown {
  // If `fn` throws, the domain must stay active until the error reaches `handleUncaught`.
  domain.enter();
  const result: unknown = Reflect.apply(fn, self, args);
  domain.exit();
  return result;
}

export type Domain = InstanceType<typeof Domain>;
export const Domain = legacyConstructor(
  class Domain extends EventEmitter {
    declare members: Member[];

    static override construct(self: Domain): void {
      EventEmitter.call(self);
      self.members = [];
      self.on('newListener', (name: unknown) => name === 'error' && stack.includes(self) && setCapturing(true));
    }

    enter(): void {
      stack.push(this);
      activate(this);
    }

    exit(): void {
      const index = stack.lastIndexOf(this);
      if (index < 0) return;
      stack.length = index;
      activate(stack.at(-1));
    }

    add(member: Member): void {
      if (member.domain === this) return;
      member.domain?.remove(member);
      // A domain may not become a member of itself, however indirectly.
      for (let outer = (this as Member).domain; outer; outer = (outer as Member).domain) if (outer === member) return;
      defineHidden(member, { domain: this });
      this.members.push(member);
    }

    remove(member: Member): void {
      member.domain = null;
      this.members = this.members.filter((other) => other !== member);
    }

    run(fn: AnyFunction, ...args: unknown[]): unknown {
      return callIn(this, fn, this, args);
    }

    bind(fn: AnyFunction): AnyFunction {
      const domain = this;
      function bound(this: unknown, ...args: unknown[]): unknown {
        return callIn(domain, fn, this, args);
      }
      defineHidden(bound, { domain });
      return bound;
    }

    intercept(fn: AnyFunction): AnyFunction {
      const domain = this;
      return function intercepted(this: unknown, error: unknown, ...results: unknown[]): unknown {
        if (!(error instanceof Error)) return callIn(domain, fn, this, results);
        annotate(error, domain, { domainBound: fn, domainThrown: false });
        return void domain.emit('error', error);
      };
    }
  },
);

/** An error handler runs outside its own domain, so that its own failure goes to the next one out. */
function leaveAll(domain: Domain): void {
  while (stack.at(-1) === domain) stack.pop();
  activate(stack.at(-1));
}

function offer(domain: Domain, error: unknown): boolean {
  annotate(error, domain, { domainThrown: true });
  leaveAll(domain);
  if (stack.length === 0) return isHeard(domain) && domain.emit('error', error);
  try {
    return domain.emit('error', error);
  } catch (failure) {
    if (stack.length === 0) throw failure;
    return offer(stack.at(-1) as Domain, failure);
  }
}

function handleUncaught(error: unknown): boolean {
  const domain = activeDomain();
  const handled = domain && stack.some(isHeard) ? offer(domain, error) : false;
  stack.length = 0;
  activate(null);
  return handled;
}

function emitInDomain(emitter: EventEmitter, domain: Domain, error: unknown): boolean {
  annotate(error, domain, { domainEmitter: emitter, domainThrown: false });
  const [savedStack, savedActive] = [[...stack], activeDomain()];
  if (savedActive) leaveAll(savedActive);
  if (stack.length === 0) activate(null);
  domain.emit('error', error);
  stack.splice(0, stack.length, ...savedStack);
  activate(savedActive);
  return false;
}

function bindEmitters(): void {
  const { init } = EventEmitter;
  const { emit } = EventEmitter.prototype;
  EventEmitter.usingDomains = true;
  EventEmitter.init = function (this: EventEmitter, ...args: Parameters<typeof init>) {
    defineHidden(this, { domain: (!(this instanceof Domain) && domains.active) || null });
    return init.apply(this, args);
  };
  EventEmitter.prototype.emit = function (this: EventEmitter & Member, name, ...args) {
    const { domain } = this;
    if (!domain || this === process || (name === 'error' && this.listenerCount(name) > 0)) {
      return emit.call(this, name, ...args);
    }
    if (name !== 'error') return callIn(domain, emit, this, [name, ...args]) as boolean;
    return emitInDomain(
      this,
      domain,
      args[0] || Object.assign(new Error('Unhandled error.'), { code: 'ERR_UNHANDLED_ERROR' }),
    );
  };
}

function followResources(): void {
  const current = (): Domain | undefined => madeIn.get(currentResource());
  addListener({
    owner: domains,
    trackPromises: true,
    init(_id, type, _triggerId, resource) {
      const domain = activeDomain();
      if (!domain) return;
      madeIn.set(resource, domain);
      // A promise of another context must not reach this one's objects.
      if (type !== 'PROMISE' || resource instanceof Promise) defineHidden(resource, { domain });
    },
    before: () => current()?.enter(),
    after: () => current()?.exit(),
  });
}

bindEmitters();
followResources();
captureMethods.addUncaughtExceptionCaptureCallback(handleUncaught);
