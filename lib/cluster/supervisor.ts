// `eddy --cluster`: keeps N copies of a program running behind the ports that they ask for.
import { optionValue } from 'native:engine';
import { availableParallelism } from 'native:os';
import { writeStandard } from 'native:process';
import { clearTimeout, setTimeout } from '../loop/timers.ts';
import { DEFAULT_SECONDS } from '../net/drain-hook.ts';
import { process } from '../process/process.ts';
import { Copy } from './copy.ts';
import { cluster } from './primary.ts';
import { socketPolicy } from './sockets.ts';

const BAD_OPTION_EXIT_CODE = 9;
const MOST_COPIES = 1024;
const MOST_FAILED_STARTS = 5;
const FIRST_DELAY = 100;
const LONGEST_DELAY = 10_000;
/** A copy that lives this long is restarted without delay. */
const STEADY_AGE = 10_000;
/** Beyond a copy's own deadline for draining. */
const KILL_MARGIN = 5000;

const log = (text: string): void => void writeStandard(2, `eddy: --cluster: ${text}\n`);

/** The place of one copy. */
interface Slot {
  copy: Copy | undefined;
  restart: object | undefined;
  crashes: number;
  failedStarts: number;
}

const slots: Slot[] = [];
/** Also those that are starting or draining, and so are in no slot. */
const copies = new Set<Copy>();
let patience = 0;
let isStopping = false;
let isRolling = false;
let wantsRoll = false;

function launch(): Copy {
  const copy = new Copy();
  copies.add(copy);
  copy.ended.then((ending) => {
    copies.delete(copy);
    const slot = slots.find((each) => each.copy === copy);
    if (slot !== undefined) onSlotEmptied(slot, copy, ending);
    if (copies.size === 0 && slots.every(({ restart }) => restart === undefined)) process.exit();
  });
  return copy;
}

function fill(slot: Slot, copy: Copy): void {
  clearTimeout(slot.restart);
  slot.restart = undefined;
  slot.copy = copy;
}

/** `ending` is undefined after a clean exit, which is the program's own wish. */
function onSlotEmptied(slot: Slot, copy: Copy, ending: string | undefined): void {
  slot.copy = undefined;
  if (ending === undefined) return;
  if (isStopping) {
    if (!copy.diedOfRequest) process.exitCode = 1;
    return;
  }
  slot.failedStarts = copy.hadStarted ? 0 : slot.failedStarts + 1;
  slot.crashes = copy.age >= STEADY_AGE ? 0 : slot.crashes + 1;
  if (slot.failedStarts >= MOST_FAILED_STARTS) {
    log(`giving up: ${process.argv[1]} failed to start ${MOST_FAILED_STARTS} times in a row (${ending})`);
    process.exitCode = 1;
    return;
  }
  const delay = slot.crashes === 0 ? 0 : Math.min(FIRST_DELAY * 2 ** (slot.crashes - 1), LONGEST_DELAY);
  log(`process ${copy.pid} ended (${ending}); starting another in ${delay} ms`);
  slot.restart = setTimeout(() => fill(slot, launch()), delay);
}

/** False if the successor failed, and so the rest had better stay as they are. */
async function replace(slot: Slot): Promise<boolean> {
  const successor = launch();
  const problem = await successor.readiness(slot.copy?.ports ?? 1);
  if (isStopping) return false;
  if (problem !== undefined) {
    log(`the restart is called off, as the new process ${problem}`);
    successor.stop(patience);
    return false;
  }
  slot.copy?.stop(patience);
  fill(slot, successor);
  slot.crashes = slot.failedStarts = 0;
  return true;
}

async function roll(): Promise<void> {
  wantsRoll = true;
  if (isRolling) return;
  isRolling = true;
  while (wantsRoll && !isStopping) {
    wantsRoll = false;
    let isWell = true;
    for (const slot of slots) isWell &&= await replace(slot);
    if (!isWell) continue;
    process.exitCode = undefined;
    log(`replaced ${slots.length} process${slots.length === 1 ? '' : 'es'}`);
  }
  isRolling = false;
}

/** A second signal cuts the draining short. */
function stop(): void {
  if (isStopping || copies.size === 0) process.exit(isStopping ? 1 : undefined);
  isStopping = true;
  for (const slot of slots) {
    clearTimeout(slot.restart);
    slot.restart = undefined;
  }
  for (const copy of copies) copy.stop(patience);
}

function refuse(reason: string): void {
  log(reason);
  process.exit(BAD_OPTION_EXIT_CODE);
}

export function supervise(): void {
  const option = optionValue('--cluster');
  const count = option === 'auto' ? availableParallelism() : Number(option);
  if (!Number.isInteger(count) || count < 1 || count > MOST_COPIES) {
    refuse(`expected 'auto' or a number from 1 to ${MOST_COPIES}, not '${option}'`);
  }
  if (process.argv.length < 2) refuse('name the script to run');
  const flags = process.execArgv.filter((flag, i, all) => !/^--cluster(=|$)/.test(flag) && all[i - 1] !== '--cluster');
  const drain = optionValue('--drain');
  patience = Number(drain || DEFAULT_SECONDS) * 1000 + KILL_MARGIN;
  socketPolicy.awaitsSuccessor = true;
  cluster.setupPrimary({ execArgv: drain === undefined ? ['--drain', ...flags] : flags });
  process.on('SIGHUP', roll).on('SIGTERM', stop).on('SIGINT', stop);
  for (let i = 0; i < count; i++) slots.push({ copy: launch(), restart: undefined, crashes: 0, failedStarts: 0 });
}
