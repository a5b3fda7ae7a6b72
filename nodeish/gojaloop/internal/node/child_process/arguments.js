// Checks what a script asks for, and works out the program, its arguments and its variables.
const { checkArray, checkBoolean, checkInteger, checkNumber, checkObject, checkString } = require('../errors/checks.js');
const { invalidType, invalidValue } = require('../errors/index.js');
const process = require('../process/index.js');
const binding = require('./binding');

/** @typedef {import('./types').Options} Options */
/** @typedef {import('./types').Launch} Launch */

const onWindows = process.platform === 'win32';

/** @type {(value: unknown) => value is null | undefined} */
const isAbsent = (value) => value === undefined || value === null;

/** @type {(value: unknown, name: string) => void} */
function refuseNul(value, name) {
  if (typeof value === 'string' && value.includes('\0')) throw invalidValue(name, value, 'must be a string without null bytes');
}

/** @type {(value: unknown, name: string) => asserts value is string} */
const checkText = (value, name) => {
  checkString(value, name);
  refuseNul(value, name);
};

/** @param {Options} options */
function checkLimits({ timeout, maxBuffer }) {
  if (!isAbsent(timeout)) checkInteger(timeout, 'timeout', 0);
  if (!isAbsent(maxBuffer)) checkNumber(maxBuffer, 'options.maxBuffer', 0);
}

/** @param {Options} options */
function checkOptions(options) {
  for (const name of /** @type {const} */ (['detached', 'windowsHide', 'windowsVerbatimArguments'])) {
    if (!isAbsent(options[name])) checkBoolean(options[name], `options.${name}`);
  }
  for (const name of /** @type {const} */ (['uid', 'gid'])) {
    if (!isAbsent(options[name])) checkInteger(options[name], `options.${name}`, -(2 ** 31), 2 ** 31 - 1);
  }
  const { shell, argv0 } = options;
  if (!isAbsent(shell) && typeof shell !== 'boolean' && typeof shell !== 'string') throw invalidType('options.shell', ['boolean', 'string'], shell);
  refuseNul(shell, 'options.shell');
  if (!isAbsent(argv0)) checkText(argv0, 'options.argv0');
}

/**
 * Inherited properties count. Windows ignores a name's case, so there the first in sorted order wins.
 * @param {Record<string, unknown>} env
 */
function pairsOf(env) {
  let names = [];
  for (const name in env) names.push(name);
  if (onWindows) {
    const seen = new Set();
    names = names.sort().filter((name) => !seen.has(name.toUpperCase()) && seen.add(name.toUpperCase()));
  }
  const pairs = [];
  for (const name of names) {
    const value = env[name];
    if (value === undefined) continue;
    refuseNul(name, `options.env['${name}']`);
    refuseNul(value, `options.env['${name}']`);
    pairs.push(`${name}=${value}`);
  }
  return pairs;
}

let warned = false;

/**
 * @param {true | string} shell
 * @param {string[]} words
 * @returns {{ file: string, args: string[], windowsVerbatimArguments?: boolean }}
 */
function throughShell(shell, words) {
  if (words.length > 1 && !warned) {
    warned = true;
    process.emitWarning('Passing args to a child process with shell option true can lead to security vulnerabilities, '
      + 'as the arguments are not escaped, only concatenated.', 'DeprecationWarning', 'DEP0190');
  }
  const line = words.join(' ');
  const usual = onWindows ? process.env.comspec || 'cmd.exe' : '/bin/sh';
  const file = shell === true ? usual : shell;
  if (onWindows && /(^|\\)cmd(\.exe)?$/i.test(file)) return { file, args: ['/d', '/s', '/c', `"${line}"`], windowsVerbatimArguments: true };
  return { file, args: ['-c', line] };
}

/**
 * Takes the arguments of spawn. No option comes from a prototype, where another package may have left one.
 * @param {unknown} file
 * @param {unknown} [list]
 * @param {unknown} [given]
 * @returns {Launch & { args: string[] }}
 */
function toLaunch(file, list, given) {
  checkText(file, 'file');
  if (file === '') throw invalidValue('file', file, 'cannot be empty');
  if (!isAbsent(list) && !Array.isArray(list)) {
    if (typeof list !== 'object') throw invalidType('args', 'object', list);
    given = list;
  }
  const args = Array.isArray(list) ? Array.from(list, (arg) => `${arg}`) : [];
  args.forEach((arg, i) => refuseNul(arg, `args[${i}]`));
  if (given !== undefined) checkObject(given, 'options');
  /** @type {Options} */
  const options = Object.assign(Object.create(null), given);
  const cwd = isAbsent(options.cwd) ? undefined : require('../fs/arguments.js').toPathText(options.cwd, 'options.cwd');
  checkOptions(options);
  const program = options.shell ? throughShell(options.shell, [file, ...args]) : { file, args };
  return Object.assign(options, program, { args: [options.argv0 ?? program.file, ...program.args], cwd, envPairs: pairsOf(options.env || process.env) });
}

/** @type {(texts: string[], name: string) => string} */
const terminated = (texts, name) => texts.map((text) => {
  refuseNul(`${text}`, name);
  return `${text}\0`;
}).join('');

/**
 * @param {Launch} launch
 * @param {import('./binding').Slot[]} slots
 * @param {string[]} [morePairs]
 */
function toCommand(launch, slots, morePairs = []) {
  const { file, args = [], envPairs = pairsOf(process.env) } = launch;
  checkArray(envPairs, 'options.envPairs');
  checkString(file, 'options.file');
  checkArray(args, 'options.args');
  return binding.describe(file, terminated(args, 'options.args'), terminated([...envPairs, ...morePairs], 'options.envPairs'), launch.cwd ?? '',
    launch.uid, launch.gid, Boolean(launch.detached), Boolean(launch.windowsHide), Boolean(launch.windowsVerbatimArguments), ...slots);
}

module.exports = { isAbsent, refuseNul, checkText, checkLimits, toLaunch, toCommand };
