// exec and execFile, which collect a child's output.
const { Buffer } = require('../buffer/index.js');
const { checkFunction, checkObject } = require('../errors/checks.js');
const { codedError, invalidType } = require('../errors/index.js');
const timers = require('../timers/index.js');
const { checkLimits, checkText, isAbsent } = require('./arguments.js');
const { spawn } = require('./child.js');
const { errorName, killSignalOf } = require('./support.js');

/** @typedef {import('./types').Options} Options */
/** @typedef {import('./types').Output} Output */
/** @typedef {import('./types').ExecCallback} ExecCallback */

const defaultMaxBuffer = 1024 * 1024;

/**
 * Sorts out the arguments after the file, each of which may be left out.
 * @param {unknown[]} rest
 */
function sortArguments(...rest) {
  if (typeof rest[0] === 'function') rest = [[], {}, rest[0]];
  else if (typeof rest[0] === 'object' && rest[0] !== null && !Array.isArray(rest[0])) rest.unshift([]);
  if (typeof rest[1] === 'function') rest.splice(1, 0, {});
  const [args, options, callback] = [rest[0] ?? [], rest[1] ?? {}, rest[2]];
  if (!Array.isArray(args)) throw invalidType('args', 'object', args);
  checkObject(options, 'options');
  if (!isAbsent(callback)) checkFunction(callback, 'callback');
  return { args, options: /** @type {Options} */ ({ __proto__: null, ...options }), callback: /** @type {ExecCallback | undefined} */ (callback) };
}

/**
 * Returns the options that run command in a shell.
 * @param {unknown} command
 * @param {Options} [options]
 * @returns {Options}
 */
function inShell(command, options) {
  checkText(command, 'command');
  const own = { __proto__: null, ...options };
  return { ...own, shell: typeof own.shell === 'string' ? own.shell : true };
}

/**
 * Returns a function that gives what pipe has brought, up to most bytes.
 * @param {import('./types').Pipe | null | undefined} pipe
 * @param {string | undefined} encoding
 * @param {number} most
 * @param {() => void} overflow
 * @returns {() => Output}
 */
function collect(pipe, encoding, most, overflow) {
  /** @type {Output[]} */
  const chunks = [];
  let room = most;
  if (encoding) pipe?.setEncoding(encoding);
  pipe?.on('data', (chunk) => {
    if (room < 0) return;
    const size = typeof chunk === 'string' ? Buffer.byteLength(chunk, pipe.readableEncoding ?? undefined) : chunk.length;
    chunks.push(size > room ? chunk.slice(0, room) : chunk);
    room -= size;
    if (room < 0) overflow();
  });
  return () => (encoding || pipe?.readableEncoding ? chunks.join('') : Buffer.concat(/** @type {Uint8Array[]} */ (chunks)));
}

/**
 * @param {string} file
 * @param {unknown} [list]
 * @param {unknown} [given]
 * @param {unknown} [done]
 */
function execFile(file, list, given, done) {
  const { args, options: own, callback } = sortArguments(list, given, done);
  const options = { encoding: 'utf8', maxBuffer: defaultMaxBuffer, ...own };
  checkLimits(options);
  const killSignal = killSignalOf(own);
  const child = spawn(file, args, { ...own, stdio: 'pipe', timeout: 0 });
  /** @type {Error | null} */
  let error = null;
  let killed = false;
  let finished = false;

  const hangUp = () => {
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  /** @param {unknown} reason */
  const fail = (reason) => {
    error = /** @type {Error} */ (reason);
    hangUp();
    finish();
  };
  const kill = () => {
    hangUp();
    killed = true;
    try {
      child.kill(killSignal);
    } catch (reason) {
      fail(reason);
    }
  };
  const encoding = options.encoding && Buffer.isEncoding(options.encoding) ? options.encoding : undefined;
  const [stdout, stderr] = /** @type {const} */ (['stdout', 'stderr']).map((name) => collect(child[name], encoding, options.maxBuffer ?? Infinity, () => {
    error = codedError(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
    kill();
  }));
  const timer = own.timeout ? timers.setTimeout(kill, own.timeout) : undefined;

  /**
   * @param {number | null} [code]
   * @param {string | null} [signal]
   */
  function finish(code, signal) {
    if (finished) return;
    finished = true;
    timers.clearTimeout(timer);
    if (!callback) return;
    const cmd = [file, ...args].join(' ');
    if (error === null && (code !== 0 || signal !== null)) {
      const details = { code: code && code < 0 ? errorName(code) : code, killed: child.killed || killed, signal };
      error = Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), details);
    }
    callback(error && Object.assign(error, { cmd }), stdout(), stderr());
  }

  child.on('close', finish);
  child.on('error', fail);
  return child;
}

/**
 * @param {string} command
 * @param {Options | ExecCallback} [options]
 * @param {ExecCallback} [callback]
 * @returns {ReturnType<typeof execFile>}
 */
function exec(command, options, callback) {
  const rest = typeof options === 'function' ? [inShell(command), options] : [inShell(command, options), callback];
  return require('./index.js').execFile(command, rest[0], rest[1]); // which a script may have wrapped
}

for (const start of [exec, execFile]) {
  /** @param {unknown[]} args */
  const promised = (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    /** @type {ExecCallback} */
    const settle = (error, stdout, stderr) => (error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }));
    return Object.assign(promise, { child: Reflect.apply(start, undefined, [...args, settle]) });
  };
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { value: Object.defineProperty(promised, 'name', { value: start.name }) });
}

module.exports = { defaultMaxBuffer, sortArguments, inShell, exec, execFile };
