// The process object, and the hooks through which the runtime emits its events.
const binding = require('../old/binding').all();
if (!Symbol.dispose) Object.defineProperty(Symbol, 'dispose', { value: Symbol.for('nodejs.dispose') });
const EventEmitter = require('../events/index.js');
const { checkType, codedError, invalidType, outOfRange } = require('../errors/old.js');
const { apply } = Reflect;

const process = Object.create(Object.create(EventEmitter.prototype, {
  constructor: { value: function process() {}, writable: true, configurable: true },
}));
const neverReported = new WeakSet();
let exitCode;
let crashed = false;
let captureCallback = null;

function nextTick(callback, ...args) {
  checkType(callback, 'callback', 'function');
  if (!process._exiting) binding.nextTick(args.length === 0 ? callback : () => apply(callback, undefined, args));
}

function setExitCode(code) {
  let number = crashed ? 1 : 0;
  if (code !== undefined && code !== null) {
    number = typeof code === 'string' && code !== '' && !Number.isNaN(Number(code)) ? Number(code) : code;
    checkType(number, 'code', 'number');
    if (!Number.isSafeInteger(number)) throw outOfRange('code', 'an integer', number);
  }
  exitCode = code;
  binding.setExitCode(number | 0);
}

function emitExit() {
  process._exiting = true;
  process.emit('exit', Number(exitCode ?? 0));
}

function exit(code) {
  if (arguments.length > 0) setExitCode(code);
  if (!process._exiting) emitExit();
  process.reallyExit(Number(exitCode ?? 0));
}

function emitWarning(warning, type, code) {
  let detail;
  if (typeof type === 'object' && type !== null && !Array.isArray(type)) ({ type, code, detail } = type);
  else if (typeof type === 'function') type = code = undefined;
  if (typeof code === 'function') code = undefined;
  if (type !== undefined) checkType(type, 'type', 'string');
  if (code !== undefined) checkType(code, 'code', 'string');
  if (typeof warning === 'string') {
    warning = Object.assign(new Error(warning), { name: type || 'Warning' });
    if (code !== undefined) warning.code = code;
    if (typeof detail === 'string') warning.detail = detail;
  } else if (!(warning instanceof Error)) {
    throw invalidType('warning', 'of type string or an instance of Error', warning);
  }
  if (warning.name === 'DeprecationWarning' && process.noDeprecation) return;
  nextTick(() => process.emit('warning', warning));
}

function hrtime(since = [0, 0]) {
  const elapsed = binding.nanoseconds() - (since[0] * 1e9 + since[1]);
  const seconds = Math.floor(elapsed / 1e9);
  return [seconds, elapsed - seconds * 1e9];
}
hrtime.bigint = () => BigInt(binding.nanoseconds());

function outputStream(fd, write) {
  return Object.assign(new EventEmitter(), {
    fd,
    write(chunk, ...rest) {
      if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) {
        throw invalidType('chunk', 'of type string or an instance of Buffer, TypedArray, or DataView', chunk);
      }
      write(typeof chunk === 'string' && typeof rest[0] === 'string' ? Buffer.from(chunk, rest[0]) : chunk);
      if (typeof rest.at(-1) === 'function') nextTick(rest.at(-1), null);
      return true;
    },
  });
}

function splitVariable(entry) {
  const equals = entry.indexOf('=', 1); // a name on Windows can start with one
  return equals < 0 ? [entry, ''] : [entry.slice(0, equals), entry.slice(equals + 1)];
}

Object.defineProperties(process, {
  exitCode: { get: () => exitCode, set: setExitCode, enumerable: true },
  [Symbol.toStringTag]: { value: 'process', writable: true },
});
Object.assign(process, {
  argv: Array.from(binding.args ?? []),
  execArgv: [],
  getActiveResourcesInfo() { require('../timers/old.js'); return process.getActiveResourcesInfo(); },
  env: Object.fromEntries(Array.from(binding.env ?? [], splitVariable)),
  pid: binding.pid,
  platform: binding.os === 'windows' ? 'win32' : binding.os,
  versions: {},
  stdout: outputStream(1, binding.writeStdout),
  stderr: outputStream(2, binding.writeStderr),
  _exiting: false,
  nextTick,
  exit,
  emitWarning,
  hrtime,
  reallyExit(code) { binding.exit(code | 0); },
  cwd: () => binding.cwd(),
  uptime: () => binding.nanoseconds() / 1e9,
  hasUncaughtExceptionCaptureCallback: () => captureCallback !== null,
  setUncaughtExceptionCaptureCallback(fn) {
    if (fn !== null && typeof fn !== 'function') throw invalidType('fn', 'of type function or null', fn);
    if (fn !== null && captureCallback !== null) {
      throw codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET',
        '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active');
    }
    captureCallback = fn;
  },
});

process.on('warning', (warning) => {
  if (!(warning instanceof Error)) return;
  const code = warning.code ? `[${warning.code}] ` : '';
  const detail = typeof warning.detail === 'string' ? `${warning.detail}\n` : '';
  binding.writeStderr(`(node:${binding.pid}) ${code}${warning.name}: ${warning.message}\n${detail}`);
});

function asError(reason) {
  if (typeof reason === 'object' && reason !== null && Object.hasOwn(binding.proxyTarget(reason) ?? {}, 'stack')) return reason;
  let shown = '#<Object>';
  if (Object(reason) !== reason) shown = String(reason);
  else if (Array.isArray(binding.proxyTarget(reason))) shown = '[object Array]';
  const error = new Error(
    'This error originated either by throwing inside of an async function without a catch block, or by rejecting ' +
    `a promise which was not handled with .catch(). The promise rejected with the reason "${shown}".`);
  return Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' });
}

const hooks = {
  beforeExit(code) { process.emit('beforeExit', code); },

  exit(code) {
    if (process._exiting && crashed) { // a listener threw under process.exit, whose code stands
      if (exitCode !== undefined) setExitCode(exitCode);
      return;
    }
    if (code !== Number(exitCode ?? 0)) setExitCode(code);
    emitExit();
  },

  // Returns whether the script has dealt with the error.
  uncaughtException(error, origin) {
    process.emit('uncaughtExceptionMonitor', error, origin);
    if (captureCallback !== null) captureCallback(error);
    else if (!process.emit('uncaughtException', error, origin)) crashed = true;
    return !crashed;
  },

  // Returns the error to treat as uncaught, if nobody listens.
  unhandledRejection(reason, promise) {
    return process.emit('unhandledRejection', reason, promise) ? undefined : asError(reason);
  },

  rejectionDropped(promise) { neverReported.add(promise); },

  rejectionHandled(promise) {
    if (neverReported.has(promise) || process.emit('rejectionHandled', promise)) return;
    emitWarning('Promise rejection was handled asynchronously', 'PromiseRejectionHandledWarning');
  },
};

module.exports = { process, hooks };
