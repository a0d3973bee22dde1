// How many bits of colour a terminal takes, as far as the environment tells.
import { validateInteger } from '../core/validate.ts';
import { process } from '../process/process.ts';
import { emitWarning } from '../process/warnings.ts';

type Environment = Record<string, string | undefined>;

const NONE = 1;
const BASIC = 4;
const INDEXED = 8;
const TRUE_COLOR = 24;

const FORCED = new Map([
  ['', BASIC],
  ['1', BASIC],
  ['true', BASIC],
  ['2', INDEXED],
  ['3', TRUE_COLOR],
]);
const TRUE_COLOR_SERVICES = ['CIRCLECI', 'GITEA_ACTIONS', 'GITHUB_ACTIONS'];
const INDEXED_SERVICES = ['APPVEYOR', 'BUILDKITE', 'DRONE', 'GITLAB_CI', 'TRAVIS'];
const TRUE_COLOR_TERM = /truecolor|^(mosh|rxvt-unicode-24bit|terminator|xterm-kitty)$/i;
const BASIC_TERM =
  /ansi|color|linux|direct|^(con\d*x\d|rxvt|screen|xterm|vt100|vt220)|^(eterm|cons25|console|cygwin|dtterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$/i;

let hasWarned = false;

function forcedDepth(forced: string, refusals: string[]): number {
  const depth = FORCED.get(forced) ?? NONE;
  if (depth > NONE && refusals.length > 0 && !hasWarned) {
    hasWarned = true;
    emitWarning(`The '${refusals.join("' and '")}' env is ignored due to the 'FORCE_COLOR' env being set.`, 'Warning');
  }
  return depth;
}

function serviceDepth(env: Environment): number | undefined {
  const isSet = (name: string): boolean => name in env;
  if (isSet('TF_BUILD') && isSet('AGENT_NAME')) return BASIC;
  if (isSet('CI')) {
    if (TRUE_COLOR_SERVICES.some(isSet)) return TRUE_COLOR;
    return INDEXED_SERVICES.some(isSet) || env.CI_NAME === 'codeship' ? INDEXED : NONE;
  }
  if (!isSet('TEAMCITY_VERSION')) return undefined;
  const [major, minor] = `${env.TEAMCITY_VERSION}`.split('.').map(Number);
  return major > 9 || (major === 9 && minor > 0) ? BASIC : NONE;
}

function terminalDepth({ TERM = '', TERM_PROGRAM, TERM_PROGRAM_VERSION = '', COLORTERM }: Environment): number {
  if (TERM_PROGRAM === 'iTerm.app') return Number.parseInt(TERM_PROGRAM_VERSION, 10) >= 3 ? TRUE_COLOR : INDEXED;
  if (TERM_PROGRAM === 'HyperTerm' || TERM_PROGRAM === 'MacTerm') return TRUE_COLOR;
  if (TERM_PROGRAM === 'Apple_Terminal') return INDEXED;
  if (COLORTERM === 'truecolor' || COLORTERM === '24bit' || TRUE_COLOR_TERM.test(TERM)) return TRUE_COLOR;
  if (TERM.startsWith('xterm-256')) return INDEXED;
  return BASIC_TERM.test(TERM) || COLORTERM ? BASIC : NONE;
}

export function getColorDepth(env: Environment = process.env): number {
  const refusals = ['NODE_DISABLE_COLORS', 'NO_COLOR'].filter((name) => env[name]);
  if (env.FORCE_COLOR !== undefined) return forcedDepth(env.FORCE_COLOR, refusals);
  if (refusals.length > 0 || env.TERM === 'dumb') return NONE;
  if (env.TMUX) return TRUE_COLOR;
  return serviceDepth(env) ?? terminalDepth(env);
}

export function hasColors(count: number | Environment = 16, env?: Environment): boolean {
  if (typeof count === 'object' && count !== null && env === undefined) return hasColors(16, count);
  validateInteger(count, 'count', 2);
  return count <= 2 ** getColorDepth(env);
}
