// Clocks, and what the process consumes. The figures are those of the whole Go process, with all its runtimes.
const { checkArray, checkNumber, checkObject } = require('../errors/checks.js');
const binding = require('./binding');

const errors = () => require('../errors/index.js');

/**
 * @param {[number, number]} [time]
 * @returns {[number, number]}
 */
function hrtime(time) {
  let elapsed = binding.nanoseconds();
  if (time !== undefined) {
    checkArray(time, 'time');
    if (time.length !== 2) throw errors().outOfRange('time', '2', Reflect.get(time, 'length'));
    elapsed -= time[0] * 1e9 + time[1];
  }
  const seconds = Math.floor(elapsed / 1e9);
  return [seconds, elapsed - seconds * 1e9];
}
hrtime.bigint = () => BigInt(binding.nanoseconds());

/** Go's heap stands for V8's, and holds the bytes of buffers too. */
function memoryUsage() {
  const [heapTotal, heapUsed] = binding.heap();
  return { rss: binding.residentMemory(), heapTotal, heapUsed, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => binding.residentMemory();

/**
 * @param {number[]} times
 * @param {unknown} previous
 */
function timesSince([user, system], previous) {
  const times = { user, system };
  if (!previous) return times;
  checkObject(previous, 'prevValue');
  for (const name of /** @type {const} */ (['user', 'system'])) {
    const value = Reflect.get(previous, name);
    checkNumber(value, `prevValue.${name}`);
    if (!(value >= 0 && value <= Number.MAX_SAFE_INTEGER)) throw errors().invalidValue(`prevValue.${name}`, value, 'is invalid', RangeError);
    times[name] -= value;
  }
  return times;
}

const usageNames = [
  'userCPUTime', 'systemCPUTime', 'maxRSS', 'sharedMemorySize', 'unsharedDataSize', 'unsharedStackSize', 'minorPageFault', 'majorPageFault',
  'swappedOut', 'fsRead', 'fsWrite', 'ipcSent', 'ipcReceived', 'signalsCount', 'voluntaryContextSwitches', 'involuntaryContextSwitches',
];

/** @type {Record<string, string | undefined>} */
const nodeKinds = { pipe: 'PipeWrap', tty: 'TTYWrap', tcp: 'TCPSocketWrap', udp: 'UDPWrap', process: 'ProcessWrap' };

/** What Node has no name for keeps the one that package uv gives it. */
function getActiveResourcesInfo() {
  const timers = Object.entries(require('../timers/holding.js').holding).flatMap(([kind, count]) => Array(count).fill(kind));
  return [...binding.activeResources().map((kind) => nodeKinds[kind] ?? kind), ...timers];
}

module.exports = {
  hrtime, memoryUsage, getActiveResourcesInfo,
  cpuUsage: (/** @type {unknown} */ previous) => timesSince(binding.usage(), previous),
  threadCpuUsage: (/** @type {unknown} */ previous) => timesSince(binding.threadTimes(), previous),
  resourceUsage: () => Object.fromEntries(binding.usage().map((value, i) => [usageNames[i], value])),
  availableMemory: binding.availableMemory,
  constrainedMemory: binding.constrainedMemory,
};
