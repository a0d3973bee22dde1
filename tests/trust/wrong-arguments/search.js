// Tries one function with every wrong value, in each argument and in each option that it reads.
// Checks come in order, so the other arguments are those of an example, or the best found so far.
const { isPromise } = require('node:util/types');
const { Call, LARGE, ORDINARY, VALUES } = require('./values.js');
const { WORKS_BY_NUMBER } = require('./left-out.js');

const MOST_ARGUMENTS = 6;
const ACCEPTED = 'accepted';
const { apply } = Reflect;

const complaintOf = (error) => `${error?.message}`.split(/Received|'/, 1)[0];
const isPlain = (value) => typeof value === 'object' && value !== null && value.constructor === Object;

/** A promise that is refused for its arguments is refused at once. */
async function outcomeOf(promise) {
  let outcome = ACCEPTED;
  promise.catch((error) => {
    outcome = complaintOf(error);
  });
  for (let turn = 0; turn < 4; turn++) await undefined;
  return outcome;
}

/** Of the ordinary values: one that is accepted, or else the one with the rarest complaint. */
function furthest(outcomes) {
  const all = Object.values(outcomes);
  const rank = (kind) => (outcomes[kind] === ACCEPTED ? 0 : all.filter((each) => each === outcomes[kind]).length);
  return Object.keys(ORDINARY).reduce((best, kind) => (rank(kind) < rank(best) ? kind : best));
}

class Search {
  chosen = [];
  needsCallback = false;
  isReceiverSpent = true;

  constructor(subject, announce) {
    this.subject = subject;
    this.announce = announce;
    this.kinds = Object.keys(VALUES).filter((kind) => !(LARGE.includes(kind) && WORKS_BY_NUMBER.test(subject.name)));
  }

  async attempt(description, change) {
    const { name, action, makeReceiver, example } = this.subject;
    this.announce(`${name}(${this.chosen.join(', ')}) with ${description}`);
    if (this.isReceiverSpent) this.receiver = await makeReceiver?.();
    const call = new Call(this.receiver);
    const args = example ? example(call) : this.chosen.map((kind) => VALUES[kind](call));
    change(args, call);
    if (this.needsCallback) args.push(() => {});
    let outcome = ACCEPTED;
    try {
      const result = apply(action, call.receiver, args);
      call.dropMemory();
      if (name.endsWith('Profile')) result.stop();
      if (isPromise(result)) outcome = await outcomeOf(result);
    } catch (error) {
      outcome = complaintOf(error);
    }
    this.needsCallback ||= !example && /"(cb|callback)"/.test(outcome);
    this.isReceiverSpent = call.hasClosedReceiver || (this.subject.isUsedUp && outcome === ACCEPTED);
    return outcome;
  }

  async varyArgument(index) {
    const outcomes = {};
    for (const kind of this.kinds) {
      outcomes[kind] = await this.attempt(`${kind} as argument ${index}`, (args, call) => {
        args[index] = VALUES[kind](call);
      });
    }
    return outcomes;
  }

  async varyOptions(index) {
    const keys = new Set();
    const optionsIn = (args) => (isPlain(args[index]) ? args[index] : {});
    await this.attempt(`options as argument ${index}`, (args) => {
      args[index] = new Proxy(optionsIn(args), { get: (options, key) => keys.add(key) && options[key] });
    });
    for (const key of [...keys].filter((each) => typeof each === 'string' && !(each in Object.prototype))) {
      for (const kind of this.kinds) {
        await this.attempt(`${kind} as option ${key} of argument ${index}`, (args, call) => {
          args[index] = { ...optionsIn(args), [key]: VALUES[kind](call) };
        });
      }
    }
  }

  async varyReceiver() {
    for (const kind of ['undefined', 'object', 'bytes', 'detached bytes', 'shrunk bytes', 'false Buffer']) {
      await this.attempt(`${kind} as this`, (_, call) => {
        call.receiver = VALUES[kind](call);
      });
    }
  }

  async run() {
    const { example, arity = 0, isMethod, hasFixedOptions } = this.subject;
    const known = example ? example(new Call()).length : arity;
    await this.attempt('nothing changed', () => {});
    for (let index = 0; index < Math.max(known, example ? 0 : MOST_ARGUMENTS); index++) {
      const outcomes = await this.varyArgument(index);
      const isIgnored = new Set(Object.values(outcomes)).size === 1;
      if (isIgnored && index >= known) break;
      if (!hasFixedOptions) await this.varyOptions(index);
      if (!example) this.chosen.push(furthest(outcomes));
    }
    if (isMethod) await this.varyReceiver();
  }
}

module.exports = { Search };
