// The process object. Every script loads this file, so what few of them use is only named here.
const { lazily } = require('../bootstrap/lazily.js');
const { checkFunction } = require('../errors/checks.js');
const binding = require('./binding');
const ending = require('./ending.js');
const { addStreams } = require('./stdio.js');

/**
 * Returns functions that load their file when called. Unlike a getter, such a function can be wrapped by a test's spy.
 * @template {object} File
 * @template {keyof File & string} Name
 * @param {() => File} load
 * @param {Name[]} names
 * @returns {Pick<File, Name>}
 */
function from(load, names) {
  /** @type {Record<string, Function>} */
  const functions = {};
  for (const name of names) {
    /** @param {unknown[]} args */
    const value = (...args) => Reflect.apply(/** @type {Function} */ (load()[name]), undefined, args);
    functions[name] = Object.defineProperty(value, 'name', { value: name });
  }
  return /** @type {never} */ (functions);
}

/** @type {<Rest extends unknown[]>(callback: (...args: Rest) => unknown, ...args: Rest) => void} */
const nextTick = function nextTick(callback, ...args) {
  if (typeof callback !== 'function') checkFunction(callback, 'callback');
  if (bare._exiting) return;
  if (args.length === 0) binding.nextTick(callback);
  else binding.nextTick(callback, ...args);
};

const bare = require('./object.js').process;
const about = () => require('./about.js');
const signals = () => require('./signals.js');
const usage = () => require('./usage.js');
const warnings = () => require('./warnings.js');
const argv = binding.args();
const [platform, arch, pid] = binding.identity();

const members = Object.assign(bare, {
  title: argv[0] ?? '', version: 'v25.8.1', arch, platform, pid, argv, argv0: argv[0] ?? '', execArgv: /** @type {string[]} */ ([]),
  _exiting: false, exit: ending.exit, reallyExit: ending.reallyExit, nextTick,
  cwd: () => binding.cwd(),
  uptime: () => binding.nanoseconds() / 1e9,
}, {
  ...from(usage, ['cpuUsage', 'threadCpuUsage', 'resourceUsage', 'availableMemory', 'constrainedMemory', 'getActiveResourcesInfo']),
  ...from(signals, ['kill', '_kill']),
  ...from(warnings, ['emitWarning']),
  ...from(() => require('./rare.js'), [
    'chdir', 'umask', 'loadEnvFile', 'getBuiltinModule', 'ref', 'unref', 'abort', 'openStdin', '_rawDebug', 'setSourceMapsEnabled',
    'setUncaughtExceptionCaptureCallback', 'hasUncaughtExceptionCaptureCallback', 'binding', 'dlopen', 'execve',
    '_getActiveHandles', '_getActiveRequests',
  ]),
  ...platform === 'win32' ? {} : from(() => require('./accounts.js'), [
    'getuid', 'geteuid', 'getgid', 'getegid', 'getgroups', 'setuid', 'seteuid', 'setgid', 'setegid', 'setgroups', 'initgroups',
  ]),
});

const process = lazily(addStreams(members), {
  env: () => require('./env.js').env,
  hrtime: () => usage().hrtime,
  memoryUsage: () => usage().memoryUsage,
  execPath: binding.execPath,
  versions: () => about().versions,
  release: () => about().release,
  config: () => about().config,
  features: () => about().features,
  allowedNodeEnvironmentFlags: () => new Set(),
  report: () => about().report,
  finalization: () => about().finalization,
});
Object.defineProperties(process, {
  exitCode: { get: ending.getExitCode, set: ending.setExitCode, enumerable: true },
  sourceMapsEnabled: { get: () => require('../module/index.js').getSourceMapsSupport().enabled, enumerable: true, configurable: true },
  ppid: { get: binding.ppid, enumerable: true, configurable: true },
});

/** @type {(name: unknown) => name is string} */
const maybeSignal = (name) => typeof name === 'string' && name.startsWith('SIG');
process.on('warning', (/** @type {unknown} */ warning) => warnings().print(warning));
process.on('newListener', (/** @type {unknown} */ name) => { if (maybeSignal(name)) signals().watch(name); });
process.on('removeListener', (/** @type {unknown} */ name) => { if (maybeSignal(name)) signals().unwatchIfUnheard(name); });

module.exports = process;
