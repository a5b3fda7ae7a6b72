// The class Console, and the global console. Printing strings loads neither inspect nor streams.
const { formatList } = require('../util/format.js');
const channels = require('./channels.js');

/** @typedef {import('./outputs.js').Stream} Stream */
/** @typedef {Partial<import('../util/inspect.js').Options>} InspectOptions */

/**
 * @typedef {object} Settings
 * @property {boolean | 'auto'} colorMode
 * @property {number} groupIndentation
 * @property {InspectOptions | Map<unknown, InspectOptions>} [inspectOptions]
 */

/**
 * @typedef {object} Self
 * @property {Stream} _stdout
 * @property {Stream} _stderr
 * @property {boolean} _ignoreErrors
 * @property {Map<string, bigint>} _times
 * @property {(...args: unknown[]) => void} log
 * @property {(...args: unknown[]) => void} warn
 * @property {(...args: unknown[]) => void} error
 */

/** @typedef {'_stdout' | '_stderr'} Side */
/** @typedef {Settings & { indent: string, counts: Map<string, number>, direct: { [Name in Side]?: import('./outputs.js').Direct } }} State */
/** @typedef {(this: Self, ...args: unknown[]) => void} Method */

const state = Symbol('state');
const process = () => require('../process/index.js');
/** @type {(self: Self) => State} */
const stateOf = (self) => Reflect.get(self, state);

/** @type {(self: Self, side: Side, text: string) => void} */
function write(self, side, text) {
  const { indent, direct } = stateOf(self);
  const line = `${indent === '' ? text : indent + text.replaceAll('\n', `\n${indent}`)}\n`;
  const shortCut = direct[side];
  if (shortCut !== undefined) shortCut.write(line);
  else if (self._ignoreErrors) require('./outputs.js').writeQuietly(self[side], line);
  else self[side].write(line);
}

/** @type {(self: Self, side: Side) => InspectOptions} */
function optionsFor(self, side) {
  const { colorMode, inspectOptions, direct } = stateOf(self);
  const colors = colorMode === 'auto' ? require('../util/text.js').wantsColors(direct[side]?.terminal() ?? self[side]) : colorMode;
  return { colors, ...(inspectOptions instanceof Map ? inspectOptions.get(self[side]) : inspectOptions) };
}

/** @type {(self: Self, side: Side, args: unknown[]) => string} */
function formatted(self, side, args) {
  const isPlain = args.every((arg) => typeof arg === 'string') && (args.length < 2 || !args[0].includes('%'));
  return formatList(isPlain ? undefined : optionsFor(self, side), args);
}

/** @type {(self: Self, side: Side, method: string, args: unknown[]) => void} */
function print(self, side, method, args) {
  const channel = channels.channel?.(`console.${method}`);
  if (channel?.hasSubscribers) channel.publish(args);
  write(self, side, formatted(self, side, args));
}

/** @type {(self: Self, method: string, label: string, rest: unknown[]) => void} */
function printTime(self, method, label, rest) {
  const start = self._times.get(label);
  if (start === undefined) process().emitWarning(`No such label '${label}' for console.${method}()`);
  else self.log('%s: %s', label, require('./duration.js').durationText(Number(process().hrtime.bigint() - start) / 1e6), ...rest);
}

/** @type {Record<string, Method>} */
const methods = {
  log(...args) { print(this, '_stdout', 'log', args); },
  info(...args) { print(this, '_stdout', 'info', args); },
  debug(...args) { print(this, '_stdout', 'debug', args); },
  warn(...args) { print(this, '_stderr', 'warn', args); },
  error(...args) { print(this, '_stderr', 'error', args); },
  dirxml(...args) { write(this, '_stdout', formatted(this, '_stdout', args)); },
  dir(value, options) {
    write(this, '_stdout', require('../util/inspect.js').inspect(value, { customInspect: false, ...optionsFor(this, '_stdout'), ...Object(options) }));
  },
  table(data, columns) {
    if (columns !== undefined && !Array.isArray(columns)) throw require('../errors/index.js').invalidType('properties', 'Array', columns);
    this.log(typeof data === 'object' && data !== null ? require('./table.js').tableOf(data, columns, optionsFor(this, '_stdout')) : data);
  },
  trace(...args) {
    const trace = { name: 'Trace', message: formatted(this, '_stderr', args), stack: '' };
    Error.captureStackTrace(trace, methods.trace);
    this.error(trace.stack);
  },
  assert(condition, ...args) {
    if (condition) return;
    if (typeof args[0] === 'string') this.warn(`Assertion failed: ${args[0]}`, ...args.slice(1));
    else this.warn('Assertion failed', ...args);
  },
  clear() {
    if (this._stdout.isTTY && process().env.TERM !== 'dumb') this._stdout.write('\x1b[1;1H\x1b[0J');
  },
  count(label = 'default') {
    const { counts } = stateOf(this);
    const key = `${label}`;
    counts.set(key, (counts.get(key) ?? 0) + 1);
    this.log(`${key}: ${counts.get(key)}`);
  },
  countReset(label = 'default') {
    if (!stateOf(this).counts.delete(`${label}`)) process().emitWarning(`Count for '${label}' does not exist`);
  },
  group(...label) {
    if (label.length > 0) this.log(...label);
    stateOf(this).indent += ' '.repeat(stateOf(this).groupIndentation);
  },
  groupCollapsed(...label) { methods.group.apply(this, label); },
  groupEnd() { stateOf(this).indent = stateOf(this).indent.slice(stateOf(this).groupIndentation); },
  time(label = 'default') {
    if (this._times.has(`${label}`)) process().emitWarning(`Label '${label}' already exists for console.time()`);
    else this._times.set(`${label}`, process().hrtime.bigint());
  },
  timeLog(label = 'default', ...rest) { printTime(this, 'timeLog', `${label}`, rest); },
  timeEnd(label = 'default') {
    printTime(this, 'timeEnd', `${label}`, []);
    this._times.delete(`${label}`);
  },
};

/** @type {(target: object, key: PropertyKey, value: unknown) => void} */
const hide = (target, key, value) => { Object.defineProperty(target, key, { value, writable: true, configurable: true }); };

/** @type {(self: object, settings: Settings, ignoreErrors: boolean, direct: State['direct']) => void} */
function setUp(self, settings, ignoreErrors, direct) {
  hide(self, state, { ...settings, indent: '', counts: new Map(), direct });
  hide(self, '_ignoreErrors', ignoreErrors);
  hide(self, '_times', new Map());
  // A method works apart from its console, also one that a subclass overrides.
  for (const name of Object.keys(methods)) Reflect.set(self, name, Object.defineProperty(Reflect.get(self, name).bind(self), 'name', { value: name }));
}

/**
 * @this {object | undefined}
 * @param {unknown[]} args the options, or stdout, stderr and ignoreErrors
 * @returns {object | undefined}
 */
function Console(...args) {
  if (new.target === undefined || this === undefined) return Reflect.construct(Console, args);
  const { stdout, stderr, ignoreErrors, ...settings } = require('./outputs.js').checkedOptions(args);
  hide(this, '_stdout', stdout);
  hide(this, '_stderr', stderr);
  setUp(this, settings, ignoreErrors, {});
  return undefined;
}
Object.assign(Console.prototype, methods);
hide(Console.prototype, Symbol.toStringTag, 'console');


const stdio = require('../process/stdio.js');

const console = Object.create(Console.prototype);
/** @type {State['direct']} */
const direct = {
  _stdout: { write: stdio.writeStdout, terminal: () => stdio.terminalOf(1) },
  _stderr: { write: stdio.writeStderr, terminal: () => stdio.terminalOf(2) },
};
setUp(console, { colorMode: 'auto', groupIndentation: 2 }, true, direct);
for (const side of /** @type {const} */ (['_stdout', '_stderr'])) {
  Object.defineProperty(console, side, {
    get: () => Reflect.get(process(), side.slice(1)),
    set(stream) {
      delete direct[side];
      hide(console, side, stream);
    },
    configurable: true,
  });
}
// Without an inspector these do nothing in Node either.
Object.assign(console, { Console, profile() {}, profileEnd() {}, timeStamp() {} });

module.exports = console;
