// ChildProcess, and spawn.
const { checkObject, checkOneOf, checkSignal } = require('../errors/checks.js');
const { AbortError } = require('../errors/index.js');
const { EventEmitter } = require('../events/emitter.js');
const { nextTick } = require('../process/index.js');
const { checkLimits, toCommand, toLaunch } = require('./arguments.js');
const binding = require('./binding');
const { deadPipe, drain, openPipe, toSlots, yieldSockets } = require('./stdio.js');
const { errorName, failure, killSignalOf, launchFailure, signalName, signalNumber } = require('./support.js');

/** @typedef {import('./types').Pipe} Pipe */

/** The failures to start that are an event. Any other is thrown. */
const emittedFailures = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

/**
 * Counts the exit, or the end of one of the child's outputs.
 * @param {ChildProcess} child
 */
function partEnded(child) {
  if (++child._closesGot === child._closesNeeded) child.emit('close', child.exitCode, child.signalCode);
}

/**
 * @param {ChildProcess} child
 * @param {number} code
 * @param {number} signal
 * @param {Error} [error] why the child did not start
 */
function exited(child, code, signal, error) {
  if (signal === 0) child.exitCode = code;
  else child.signalCode = signalName(signal);
  child._handle = null;
  child.stdin?.destroy();
  if (error) child.emit('error', error);
  else child.emit('exit', child.exitCode, child.signalCode);
  nextTick(() => child.stdio?.forEach(drain));
  partEnded(child);
}

/**
 * @param {ChildProcess} child
 * @param {import('./binding').Slot[]} slots
 * @param {(fd: number) => Pipe} open
 */
function addPipes(child, slots, open) {
  const stdio = slots.map((slot, fd) => (slot === 'input' || slot === 'output' || slot === 'duplex' ? open(fd) : null));
  [child.stdin, child.stdout, child.stderr] = child.stdio = stdio;
  for (const pipe of stdio.slice(1)) {
    if (pipe === null) continue;
    child._closesNeeded++;
    pipe.on('close', () => partEnded(child));
  }
}

class ChildProcess extends EventEmitter {
  _closesNeeded = 1;
  _closesGot = 0;
  /** @type {import('./binding').Child | null} */
  _handle = null;
  connected = false;
  killed = false;
  /** @type {number | null} */
  exitCode = null;
  /** @type {string | null} */
  signalCode = null;
  /** @type {string | null} */
  spawnfile = null;
  /** @type {string[] | undefined} */
  spawnargs;
  /** @type {number | undefined} */
  pid;
  /** @type {Pipe | null | undefined} */
  stdin;
  /** @type {Pipe | null | undefined} */
  stdout;
  /** @type {Pipe | null | undefined} */
  stderr;
  /** @type {Array<Pipe | null> | undefined} */
  stdio;

  /**
   * Returns 0, or the number of the error that will be emitted.
   * @param {import('./types').Launch} options
   */
  spawn(options) {
    checkObject(options, 'options');
    const slots = toSlots(options.stdio, false);
    const ipc = slots.indexOf('ipc');
    checkOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
    const command = toCommand(options, slots, ipc < 0 ? [] : [`NODE_CHANNEL_FD=${ipc}`, `NODE_CHANNEL_SERIALIZATION_MODE=${options.serialization ?? 'json'}`]);
    this.spawnfile = options.file;
    this.spawnargs = options.args ?? [];
    const started = binding.spawn(command, (code, signal) => exited(this, code, signal), () => partEnded(this));
    if (typeof started === 'number') {
      if (!emittedFailures.includes(errorName(started))) throw failure(started, 'spawn');
      nextTick(exited, this, started, 0, launchFailure(started, 'spawn', options));
      addPipes(this, slots, deadPipe);
      if (ipc >= 0) require('./channel.js').attach(this, null, options.serialization, () => {});
      return started;
    }
    const [handle, pid, relays, ends] = started;
    this._handle = handle;
    this.pid = pid;
    this._closesNeeded += relays;
    nextTick(() => this.emit('spawn'));
    yieldSockets(options.stdio);
    addPipes(this, slots, (fd) => openPipe(ends[fd], fd));
    if (ipc >= 0) {
      this._closesNeeded++;
      require('./channel.js').attach(this, /** @type {import('./binding').Channel} */ (ends[ipc]), options.serialization, () => partEnded(this));
    }
    return 0;
  }

  /** @param {import('./types').Signal} [signal] */
  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : signalNumber(signal);
    if (this._handle === null) return false;
    const errno = binding.kill(this._handle, number);
    if (errno === 0) return (this.killed = true);
    const error = failure(errno, 'kill');
    if (error.code === 'EINVAL' || error.code === 'ENOSYS') throw error;
    if (error.code !== 'ESRCH') this.emit('error', error);
    return false;
  }

  ref() {
    if (this._handle !== null) binding.refChild(this._handle, true);
  }

  unref() {
    if (this._handle !== null) binding.refChild(this._handle, false);
  }

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  }
}

/**
 * @param {ChildProcess} child
 * @param {number} signal
 * @param {() => Error} [reason] gives the error to emit if the child was still there
 */
function stop(child, signal, reason) {
  try {
    if (child.kill(signal) && reason) child.emit('error', reason());
  } catch (error) {
    child.emit('error', error);
  }
}

/**
 * @param {string} file
 * @param {unknown} [args]
 * @param {unknown} [options]
 */
function spawn(file, args, options) {
  const launch = toLaunch(file, args, options);
  const { timeout, signal } = launch;
  checkLimits({ timeout });
  checkSignal(signal, 'options.signal');
  const killSignal = killSignalOf(launch);
  const child = new ChildProcess();
  child.spawn(launch);
  if (child.pid === undefined) return child;
  if (timeout) {
    const timers = require('../timers/index.js');
    const timer = timers.setTimeout(() => stop(child, killSignal), timeout);
    child.once('exit', () => timers.clearTimeout(timer));
  }
  if (signal) {
    const abort = () => stop(child, killSignal, () => new AbortError(undefined, { cause: signal.reason }));
    if (signal.aborted) nextTick(abort);
    else child.once('exit', require('../events/sources.js').addAbortListener(/** @type {never} */ (signal), abort)[Symbol.dispose]);
  }
  return child;
}

module.exports = { ChildProcess, spawn };
