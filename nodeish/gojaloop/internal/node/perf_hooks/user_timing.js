// Marks and measures.
const { checkString } = require('../errors/checks.js');
const { codedError } = require('../errors/index.js');
const binding = require('./binding');
const { PerformanceMark, PerformanceMeasure, checkTimestamp, copyOf, permit } = require('./entries.js');
const timeline = require('./timeline.js');

/**
 * When each name was last marked.
 * @type {Map<string, number>}
 */
const marked = new Map();

/**
 * @param {string} name
 * @param {import('./entries.js').MarkOptions} [options]
 */
function mark(name, options) {
  const entry = new PerformanceMark(name, options);
  marked.set(name, entry.startTime);
  timeline.publish(entry);
  return entry;
}

/** @param {string} [name] */
function clearMarks(name) {
  if (name === undefined) marked.clear();
  else marked.delete(name);
  timeline.clear('mark', name);
}

/** @param {unknown} point a time, or the name of a mark */
function timeOf(point) {
  if (typeof point === 'number') {
    checkTimestamp(point, 'timestamp');
    return point;
  }
  const time = point === 'nodeStart' ? 0 : marked.get(`${point}`);
  if (time === undefined) throw new (require('../events/exception.js').DOMException)(`The "${point}" performance mark has not been set`, 'SyntaxError');
  return time;
}

/** @param {string} problem */
const badOptions = (problem) => codedError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', problem);

/**
 * @param {unknown} name
 * @param {unknown} startOrOptions
 * @param {unknown} endMark
 */
function measure(name, startOrOptions, endMark) {
  checkString(name, 'name');
  const hasOptions = typeof startOrOptions === 'object' && startOrOptions !== null;
  /** @type {{ start?: unknown, end?: unknown, duration?: unknown, detail?: unknown }} */
  const { start, end, duration, detail } = hasOptions ? startOrOptions : { start: typeof startOrOptions === 'string' ? startOrOptions : undefined };
  if (hasOptions && endMark !== undefined && (start !== undefined || end !== undefined)) throw badOptions('endMark must not be specified');
  if (start !== undefined && end !== undefined && duration !== undefined) {
    throw badOptions('Must not have options.start, options.end, and options.duration specified');
  }
  let endTime = binding.now();
  if ((endMark ?? end) !== undefined) endTime = timeOf(endMark ?? end);
  else if (start !== undefined && duration !== undefined) endTime = timeOf(start) + timeOf(duration);
  let startTime = 0;
  if (start !== undefined) startTime = timeOf(start);
  else if (end !== undefined && duration !== undefined) startTime = endTime - timeOf(duration);
  const entry = new PerformanceMeasure(permit, { name, entryType: 'measure', startTime, duration: endTime - startTime, detail: copyOf(detail) });
  timeline.publish(entry);
  return entry;
}

module.exports = { clearMarks, mark, measure };
