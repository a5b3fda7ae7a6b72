// The forms that wait for the child.
const { Buffer } = require('../buffer/index.js');
const { invalidType } = require('../errors/index.js');
const process = require('../process/index.js');
const { checkLimits, toCommand, toLaunch } = require('./arguments.js');
const binding = require('./binding');
const { defaultMaxBuffer, inShell, sortArguments } = require('./exec.js');
const { toSlots } = require('./stdio.js');
const { killSignalOf, launchFailure, signalName } = require('./support.js');

/** @typedef {import('./types').Options} Options */
/** @typedef {import('./types').Output | null | undefined} Output */
/** @typedef {{ error?: Error, status: number | null, signal: string | null, output: Output[] | null, pid: number, stdout: Output, stderr: Output }} Result */

/**
 * @param {unknown} input
 * @param {string | undefined} encoding
 */
function toBytes(input, encoding) {
  if (typeof input === 'string') return Buffer.from(input, encoding);
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  throw invalidType('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
}

/**
 * @param {string} file
 * @param {unknown} [args]
 * @param {unknown} [options]
 * @returns {Result}
 */
function spawnSync(file, args, options) {
  const launch = toLaunch(file, args, options);
  checkLimits(launch);
  const killSignal = killSignalOf(launch);
  const encoding = launch.encoding && launch.encoding !== 'buffer' ? launch.encoding : undefined;
  const slots = toSlots(launch.stdio, true);
  if (launch.input) slots[0] = 'input';
  const maxBuffer = 'maxBuffer' in launch ? launch.maxBuffer || Infinity : defaultMaxBuffer;
  const input = toBytes(launch.input || '', encoding);
  const ran = binding.run(toCommand(launch, slots), input, Math.min(launch.timeout ?? 0, 2 ** 40), Math.min(maxBuffer, 2 ** 31 - 1), killSignal);
  if (typeof ran === 'number') {
    return { error: launchFailure(ran, 'spawnSync', launch), status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined };
  }
  const [errno, pid, code, signal, collected] = ran;
  const output = collected.map((bytes) => bytes && (encoding ? Buffer.from(bytes).toString(encoding) : Buffer.from(bytes)));
  const result = { status: signal === 0 ? code : null, signal: signalName(signal), output, pid, stdout: output[1], stderr: output[2] };
  return errno === 0 ? result : { error: launchFailure(errno, 'spawnSync', launch), ...result };
}

/**
 * @param {string} file
 * @param {unknown[]} args
 * @param {Options} options
 * @param {string} shown the command, for an error's message
 */
function outputOf(file, args, options, shown) {
  const result = spawnSync(file, args, options);
  const { stderr } = result;
  if (!options.stdio && stderr?.length) process.stderr.write(stderr);
  if (!result.error && result.status === 0) return result.stdout;
  throw Object.assign(result.error ?? new Error(`Command failed: ${shown}${stderr?.length ? `\n${stderr}` : ''}`), result);
}

/**
 * @param {string} file
 * @param {unknown} [list]
 * @param {unknown} [given]
 */
function execFileSync(file, list, given) {
  const { args, options } = sortArguments(list, given);
  return outputOf(file, args, options, [options.argv0 || file, ...args].join(' '));
}

/**
 * @param {string} command
 * @param {Options} [options]
 */
function execSync(command, options) {
  return outputOf(command, [], inShell(command, options), command);
}

module.exports = { spawnSync, execFileSync, execSync };
