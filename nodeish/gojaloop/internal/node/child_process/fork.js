// fork, which runs a module in another process of this program, with a channel to it.
const { checkArray, checkObject } = require('../errors/checks.js');
const { codedError } = require('../errors/index.js');
const process = require('../process/index.js');
const { isAbsent, refuseNul } = require('./arguments.js');
const { spawn } = require('./child.js');
const { expand } = require('./stdio.js');

/** Returns this process's own flags, without code given among them: a child that ran it would fork again. */
function inheritedFlags() {
  const flags = [...process.execArgv];
  const at = flags.findIndex((flag) => /^(-e|-p|-pe|--eval|--print)$/.test(flag));
  if (at >= 0) flags.splice(at, /^(-e|--eval)$/.test(flags[at + 1]) ? 3 : 2);
  return flags.filter((flag) => !/^--(eval|print)=/.test(flag));
}

/**
 * @param {unknown} modulePath
 * @param {unknown} [args]
 * @param {unknown} [given]
 */
function fork(modulePath, args, given) {
  const path = require('../fs/arguments.js').toPathText(modulePath, 'modulePath');
  if (typeof args === 'object' && args !== null && !Array.isArray(args)) [args, given] = [[], args];
  args ??= [];
  checkArray(args, 'args');
  if (!isAbsent(given)) checkObject(given, 'options');
  /** @type {import('./types').Options} */
  const options = Object.assign(Object.create(null), given);
  const program = options.execPath || process.execPath;
  refuseNul(program, 'options.execPath');
  const flags = options.execArgv || inheritedFlags();
  checkArray(flags, 'options.execArgv');
  flags.forEach((flag, i) => refuseNul(flag, `options.execArgv[${i}]`));
  let { stdio } = options;
  if (!Array.isArray(stdio)) stdio = [...expand(stdio ?? (options.silent ? 'pipe' : 'inherit')), 'ipc'];
  if (!stdio.includes('ipc')) {
    throw codedError(Error, 'ERR_CHILD_PROCESS_IPC_REQUIRED', "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio");
  }
  return spawn(program, [...flags, path, ...args], { ...options, stdio, shell: false });
}

module.exports = { fork };
