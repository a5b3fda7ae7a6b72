// The small functions of util.
const { checkInteger, checkObject, checkOneOf, checkSignal } = require('../errors/checks.js');
const errors = require('../errors/index.js');
const process = require('../process/index.js');
const { systemErrors } = require('./binding');
const { deprecate } = require('./wrappers.js');

/** @param {string} section */
function isDebugged(section) {
  const patterns = String(process.env.NODE_DEBUG ?? '').split(',').filter(Boolean);
  return patterns.some((pattern) => new RegExp(`^${pattern.split('*').map((part) => part.replace(/\W/g, '\\$&')).join('.*')}$`, 'i').test(section));
}

/** @type {(section: string, callback?: (log: Function) => void) => (...args: unknown[]) => void} */
function debuglog(section, callback) {
  const enabled = isDebugged(section);
  /** @param {unknown[]} args */
  function print(...args) {
    if (enabled) require('../process/stdio.js').writeStderr(`${section.toUpperCase()} ${process.pid}: ${require('./format.js').format(...args)}\n`);
  }
  let onFirstCall = callback;
  /** @param {unknown[]} args */
  function log(...args) {
    const tell = onFirstCall;
    onFirstCall = undefined;
    if (typeof tell === 'function') tell(Object.assign(print, { enabled }));
    print(...args);
  }
  return Object.defineProperty(log, 'enabled', { get: () => enabled, enumerable: true, configurable: true });
}

/** @typedef {{ aborted: boolean, addEventListener(type: string, listener: () => void, options: object): void }} Signal */

/** @type {(signal: Signal, resource: object) => Promise<void>} */
async function aborted(signal, resource) {
  if (signal === undefined) throw errors.invalidType('signal', 'AbortSignal', signal);
  checkSignal(signal, 'signal');
  if (Object(resource) !== resource) throw errors.invalidType('resource', 'object', resource);
  return signal.aborted ? undefined : abortOf(signal, new (require('../language/weak.js').WeakRef)(resource));
}

/** @type {(signal: Signal, resource: { deref(): unknown }) => Promise<void>} */
const abortOf = (signal, resource) => new Promise((resolve) => {
  signal.addEventListener('abort', () => { if (resource.deref() !== undefined) resolve(); }, { once: true });
});

/** @param {unknown} input */
const toUSVString = (input) => `${input}`.toWellFormed();

/** @type {(frameCount?: number | object, options?: object) => object[]} */
function getCallSites(frameCount = 10, options = undefined) {
  const [count, chosen = {}] = typeof frameCount === 'object' && options === undefined ? [10, frameCount] : [frameCount, options];
  checkObject(chosen, 'options');
  checkInteger(count, 'frameCount', 1, 200);
  return require('../language/binding').placesAfter(getCallSites, 200).filter(([, file]) => file !== '').slice(0, count)
    .map(([functionName, scriptName, lineNumber, column]) => ({ __proto__: null, functionName, scriptId: scriptName, scriptName, lineNumber, column, columnNumber: column }));
}

/** @type {Map<number, [string, string]> | undefined} */
let known;
const getSystemErrorMap = () => new Map(systemErrors());

/** @type {(err: unknown, part: 0 | 1) => string} */
function describeErrno(err, part) {
  if (typeof err !== 'number') throw errors.invalidType('err', 'number', err);
  if (err >= 0 || !Number.isSafeInteger(err)) throw errors.outOfRange('err', 'a negative integer', err);
  known ??= getSystemErrorMap();
  return known.get(err)?.[part] ?? `Unknown system error ${err}`;
}

/** @param {unknown} err */
const getSystemErrorName = (err) => describeErrno(err, 0);
/** @param {unknown} err */
const getSystemErrorMessage = (err) => describeErrno(err, 1);

/** @param {unknown} signalCode */
function convertProcessSignalToExitCode(signalCode) {
  const signals = Object(require('../os/index.js').constants.signals);
  checkOneOf(signalCode, 'signalCode', Object.keys(signals));
  return 128 + signals[signalCode];
}

/** @type {(target: object, source: unknown) => object} */
const assignEnumerable = (target, source) => (typeof source === 'object' && source !== null ? Object.assign(target, Object.fromEntries(Object.entries(source))) : target);

module.exports = {
  debuglog, aborted, toUSVString, getCallSites, getSystemErrorMap, getSystemErrorName, getSystemErrorMessage, convertProcessSignalToExitCode,
  isArray: deprecate(Array.isArray, 'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.', 'DEP0044'),
  extend: deprecate(assignEnumerable, 'The `util._extend` API is deprecated. Please use Object.assign() instead.', 'DEP0060'),
  lacking: errors.lack(Object.create(null), 'util', ['setTraceSigInt', 'transferableAbortSignal', 'transferableAbortController']),
};
