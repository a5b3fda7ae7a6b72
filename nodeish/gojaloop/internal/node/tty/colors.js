// How many colours a terminal has, as the environment's conventions tell.
const { checkInteger } = require('../errors/checks.js');
const process = require('../process/index.js');

/** @typedef {Record<string, string | undefined>} Variables */

// The bits of a colour.
const none = 1;
const basic = 4;
const extended = 8;
const full = 24;

const forcedDepths = new Map([['', basic], ['1', basic], ['true', basic], ['2', extended], ['3', full]]);
const buildServices = { GITHUB_ACTIONS: full, GITEA_ACTIONS: full, CIRCLECI: full, APPVEYOR: extended, BUILDKITE: extended, DRONE: extended, GITLAB_CI: extended, TRAVIS: extended };

/** @param {Variables} env */
function getColorDepth(env = process.env) {
  const { FORCE_COLOR, NO_COLOR, NODE_DISABLE_COLORS, COLORTERM, TERM_PROGRAM } = env;
  const term = env.TERM?.toLowerCase() ?? '';
  if (FORCE_COLOR !== undefined) return forcedDepths.get(FORCE_COLOR) ?? none;
  if (NO_COLOR || NODE_DISABLE_COLORS || term === 'dumb') return none;
  if (process.platform === 'win32' || env.TMUX) return full; // Go needs Windows 10, whose console has them all
  if (env.CI !== undefined) return Object.entries(buildServices).find(([name]) => name in env)?.[1] ?? none;
  if (COLORTERM === 'truecolor' || COLORTERM === '24bit' || TERM_PROGRAM === 'iTerm.app' || /truecolor|kitty|mosh|terminator/.test(term)) return full;
  if (TERM_PROGRAM === 'Apple_Terminal' || term.startsWith('xterm-256')) return extended;
  return COLORTERM || /^(xterm|screen|rxvt|vt[12]|linux|cygwin|konsole|gnome|putty|eterm|st$)|ansi|color/.test(term) ? basic : none;
}

/** @param {[count?: number, env?: Variables] | [env: Variables]} args */
function hasColors(...args) {
  const [count = 16, env] = typeof args[0] === 'object' && args[0] !== null ? [undefined, args[0]] : args;
  checkInteger(count, 'count', 2);
  return count <= 2 ** getColorDepth(env);
}

module.exports = { getColorDepth, hasColors };
