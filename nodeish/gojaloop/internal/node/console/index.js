// The console. goja_nodejs has one, but it prints objects as [object Object], and
const binding = require('../old/binding').all();
// as a promise's handler it would make goja run later jobs too early.
const { process } = require('../process/old.js');
const { format, inspect } = require('../util/index.js');

const counts = new Map();
const stopwatches = new Map();
let indent = '';

function print(stream, args) {
  const text = format(...args);
  stream.write(`${indent === '' ? text : indent + text.replaceAll('\n', `\n${indent}`)}\n`);
}

const log = (...args) => print(process.stdout, args);
const error = (...args) => print(process.stderr, args);

function group(...label) {
  if (label.length > 0) log(...label);
  indent += '  ';
}

function timeLog(label = 'default', ...rest) {
  if (!stopwatches.has(label)) process.emitWarning(`No such label '${label}'`);
  else log('%s: %sms', label, Number(((binding.nanoseconds() - stopwatches.get(label)) / 1e6).toFixed(3)), ...rest);
}

function table(data, columns) {
  if (typeof data !== 'object' || data === null) return log(data);
  const show = (value) => inspect(value, { depth: 0, maxArrayLength: 3, breakLength: Infinity });
  const records = Object.entries(data);
  const hasFields = (value) => Object(value) === value;
  const names = columns ?? Object.keys(Object.assign({}, ...Object.values(data).filter(hasFields)));
  const hasPlain = records.some(([, value]) => !hasFields(value));
  return log(inGrid([
    ['(index)', ...names, ...(hasPlain ? ['Values'] : [])],
    ...records.map(([index, value]) => [
      index,
      ...names.map((name) => (hasFields(value) && Object.hasOwn(value, name) ? show(value[name]) : '')),
      ...(hasPlain ? [hasFields(value) ? '' : show(value)] : []),
    ]),
  ]));
}

module.exports = {
  log,
  info: log,
  debug: log,
  error,
  warn: error,
  table,
  group,
  groupCollapsed: group,
  groupEnd() { indent = indent.slice(2); },
  dir(value, options) { log(inspect(value, { customInspect: false, ...options })); },
  trace(...args) { error(inspect(Object.assign(new Error(format(...args)), { name: 'Trace' }))); },
  assert(condition, ...args) {
    if (!condition) error(args.length === 0 ? 'Assertion failed' : `Assertion failed: ${format(...args)}`);
  },
  count(label = 'default') {
    counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1);
    log(`${label}: ${counts.get(`${label}`)}`);
  },
  countReset(label = 'default') { counts.delete(`${label}`); },
  time(label = 'default') { stopwatches.set(label, binding.nanoseconds()); },
  timeLog,
  timeEnd(label = 'default') {
    timeLog(label);
    stopwatches.delete(label);
  },
};
