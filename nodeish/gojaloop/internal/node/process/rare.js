// The functions of process that few scripts call.
const { checkBoolean, checkInteger, checkString } = require('../errors/checks.js');
const { codedError, describeCall, invalidType, invalidValue, notImplemented } = require('../errors/index.js');
const binding = require('./binding');
const { uncaught } = require('./ending.js');
const { process } = require('./object.js');

/** @param {unknown} directory */
function chdir(directory) {
  checkString(directory, 'directory');
  const error = binding.chdir(directory);
  if (error !== null) throw describeCall(error, 'chdir', binding.cwd(), directory);
}

/** @param {unknown} [mask] */
function umask(mask) {
  const old = binding.umask();
  if (mask === undefined) return old;
  if (typeof mask === 'string' && !/^[0-7]+$/.test(mask)) throw invalidValue('mask', mask, 'must be a 32-bit unsigned integer or an octal string');
  const number = typeof mask === 'string' ? parseInt(mask, 8) : mask;
  checkInteger(number, 'mask', 0, 2 ** 32 - 1);
  binding.setUmask(number & 0o777);
  return old;
}

/**
 * A variable that is set already keeps its value.
 * @param {string} [path]
 */
function loadEnvFile(path) {
  if (typeof path === 'number') throw invalidType('path', ['string', 'Buffer', 'URL'], path);
  const { env } = require('./env.js');
  const { readFileSync } = /** @type {{ readFileSync(path: string, encoding: 'utf8'): string }} */ (Object(require('../fs/index.js')));
  const text = readFileSync(path ?? '.env', 'utf8').replace(/^\uFEFF/, '');
  for (const [name, value] of Object.entries(require('../util/parse_env.js').parseEnv(text))) {
    if (!Object.hasOwn(env, name)) env[name] = value;
  }
}

/** @param {unknown} id */
function getBuiltinModule(id) {
  checkString(id, 'id');
  const { createRequire, isBuiltin } = require('../module/index.js');
  return isBuiltin(id) ? createRequire(`${binding.cwd()}/`)(id) : undefined;
}

/** @param {'ref' | 'unref'} name */
const calling = (name) => (/** @type {Record<string | symbol, unknown> | null | undefined} */ target) => {
  const method = target?.[Symbol.for(`nodejs.${name}`)] ?? target?.[name];
  if (typeof method === 'function') method.call(target);
};

/** @param {unknown} fn */
function setUncaughtExceptionCaptureCallback(fn) {
  if (fn !== null && typeof fn !== 'function') throw invalidType('fn', ['function', 'null'], fn);
  if (fn !== null && uncaught.capture !== null) {
    throw codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET',
      '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active');
  }
  uncaught.capture = fn;
}

/** @param {unknown} enabled */
function setSourceMapsEnabled(enabled) {
  checkBoolean(enabled, 'enabled');
  require('../module/index.js').setSourceMapsSupport(enabled);
}

/** @param {string} name */
const lacking = (name) => () => { throw notImplemented(`process.${name}`); };

module.exports = {
  chdir, umask, loadEnvFile, getBuiltinModule, setSourceMapsEnabled, setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: () => uncaught.capture !== null,
  ref: calling('ref'),
  unref: calling('unref'),
  // The status is a shell's for SIGABRT, but only this runtime ends.
  abort: () => binding.exit(134),
  openStdin: () => Reflect.get(process, 'stdin').resume(),
  _rawDebug: (/** @type {unknown[]} */ ...args) => { binding.write(2, `${require('../util/format.js').format(...args)}\n`); },
  binding: lacking('binding'), dlopen: lacking('dlopen'), execve: lacking('execve'),
  _getActiveHandles: lacking('_getActiveHandles'), _getActiveRequests: lacking('_getActiveRequests'),
};
