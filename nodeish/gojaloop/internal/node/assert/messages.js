// The messages of failed comparisons.
const { stepsBetween } = require('../util/diff.js');
const { inspect } = require('../util/inspect.js');
const { wantsColors } = require('../util/text.js');

/** @type {Record<string, string>} */
const headings = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
};

/** @type {(value: unknown) => value is object} */
const isObject = (value) => typeof value === 'object' && value !== null;

/**
 * One entry a line, in an order that does not depend on how the value was built.
 * @param {unknown} value
 */
const spelled = (value, customInspect = false) => inspect(value, {
  compact: false, customInspect, depth: 1000, maxArrayLength: Infinity, showHidden: false, showProxy: false, sorted: true, getters: true,
});

/**
 * Two errors' stacks always differ, and are not compared.
 * @param {Error} error
 */
function withoutStack(error) {
  const descriptors = Object.getOwnPropertyDescriptors(error);
  delete descriptors.stack;
  if (error.cause instanceof Error && error.cause !== error) descriptors.cause = { ...descriptors.cause, value: shallowWithoutStack(error.cause) };
  return Object.create(Object.getPrototypeOf(error), descriptors);
}

/** @type {(error: Error) => Error} */
const shallowWithoutStack = (error) => Object.create(Object.getPrototypeOf(error), { ...Object.getOwnPropertyDescriptors(error), stack: { value: '' } });

/** @returns {(color: number, text: string) => string} */
function painter() {
  const isColored = wantsColors(Reflect.get(globalThis, 'process').stderr);
  return (color, text) => (isColored ? `\x1b[${color}m${text}\x1b[39m` : text);
}

/**
 * Of a long run of equal lines, the first five and the last one remain.
 * @param {import('../util/diff.js').Step[]} steps
 * @param {boolean} isPartial
 */
function listing(steps, isPartial) {
  const paint = painter();
  const lines = [];
  let hasSkipped = false;
  /** @type {string[]} */
  let run = [];
  for (const [side, text] of steps) {
    if (side === 0) {
      run.push(`  ${text}`);
      continue;
    }
    hasSkipped ||= run.length > 7;
    lines.push(...(run.length > 7 ? [...run.slice(0, 5), paint(34, '...'), ...run.slice(-1)] : run));
    run = [];
    lines.push(side < 0 ? `${paint(31, '-')} ${text}` : `${paint(isPartial ? 90 : 32, '+')} ${text}`);
  }
  const legend = `${paint(32, '+ actual')} ${paint(31, '- expected')}${hasSkipped ? '\n... Skipped lines' : ''}`;
  return `${legend}\n\n${lines.concat(run.slice(0, 5)).join('\n')}`;
}

/**
 * Two values that look alike may differ in private fields, as URLs do, which only their own inspection shows.
 * @type {(actual: unknown, expected: unknown) => string[]}
 */
function spelledApart(actual, expected) {
  const plain = [spelled(actual), spelled(expected)];
  if (plain[0] !== plain[1]) return plain;
  try {
    const custom = [spelled(actual, true), spelled(expected, true)];
    return custom[0] === custom[1] ? plain : custom;
  } catch {
    return plain; // the assertion's failure matters more
  }
}

/** @type {(actual: unknown, expected: unknown, operator: string, custom: string | undefined, isFull: boolean) => string} */
function difference(actual, expected, operator, custom, isFull) {
  const [actualText, expectedText] = spelledApart(actual, expected);
  const [actualLines, expectedLines] = [actualText.split('\n'), expectedText.split('\n')];
  const areReferences = (isObject(actual) && isObject(expected)) || (typeof actual === 'function' && typeof expected === 'function');
  const heading = custom || (operator === 'strictEqual' && areReferences ? 'Expected "actual" to be reference-equal to "expected":' : headings[operator]);

  if (actualLines.length === 1 && expectedLines.length === 1 && !(isObject(actual) && isObject(expected))) {
    const quotes = 2 * [actual, expected].filter((value) => typeof value === 'string').length;
    const length = actualText.length + expectedText.length;
    if (length - quotes <= 12 && (actual !== 0 || expected !== 0)) return `${heading}\n\n${actualText} !== ${expectedText}\n`;
    let column = 0;
    while (column < actualText.length && actualText[column] === expectedText[column]) column++;
    const hasPointer = quotes === 4 && length <= 80 && column > 2 && column < actualText.length;
    return `${heading}\n${listing([[1, actualText], [-1, expectedText]], false)}${hasPointer ? `\n${' '.repeat(column + 2)}^` : ''}\n`;
  }
  if (actualText === expectedText) {
    const isCut = !isFull && actualLines.length > 50;
    const body = isCut ? `${actualLines.slice(0, 50).join('\n')}\n...}` : actualText;
    return `${custom || 'Values have same structure but are not reference-equal:'}\n${isCut ? '\n... Skipped lines' : ''}\n${body}\n`;
  }
  return `${heading}\n${listing(stepsBetween(actualLines, expectedLines, isObject(actual)), operator === 'partialDeepStrictEqual')}\n`;
}

/** @type {(actual: unknown, operator: string, isFull: boolean) => string} */
function sameness(actual, operator, isFull) {
  const isReference = operator === 'notStrictEqual' && Object(actual) === actual;
  const heading = isReference ? 'Expected "actual" not to be reference-equal to "expected":' : headings[operator];
  const lines = spelled(actual).split('\n');
  if (lines.length === 1) return `${heading}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  return `${heading}\n\n${(isFull || lines.length <= 50 ? lines : [...lines.slice(0, 46), '...']).join('\n')}\n`;
}

/** @type {(actual: unknown, expected: unknown, operator: string | undefined, isFull: boolean) => string} */
function sideBySide(actual, expected, operator, isFull) {
  /** @type {(text: string, most: number) => string} */
  const cut = (text, most) => (isFull || text.length <= most ? text : `${text.slice(0, most - 3)}...`);
  const [left, right] = spelledApart(actual, expected);
  if (operator === 'notDeepEqual' && left === right) return `Expected "actual" not to be loosely deep-equal to:\n\n${cut(left, 1024)}`;
  const [a, b] = [cut(left, 512), cut(right, 512)];
  if (operator === 'deepEqual') return `Expected values to be loosely deep-equal:\n\n${a}\n\nshould loosely deep-equal\n\n${b}`;
  if (operator === 'notDeepEqual') return `Expected values not to be loosely deep-equal:\n\n${a}\n\nshould not loosely deep-equal\n\n${b}`;
  return `${a} ${operator} ${b}`;
}

/** @param {import('./error.js').Failure} failure */
function messageOf({ actual, expected, operator, message, diff }) {
  const isFull = diff === 'full';
  const showsDifference = operator === 'strictEqual' || operator === 'deepStrictEqual' || operator === 'partialDeepStrictEqual';
  const custom = message === undefined || message === null ? undefined : String(message);
  if (custom !== undefined && !showsDifference) return custom;
  const [a, b] = actual instanceof Error && expected instanceof Error ? [withoutStack(actual), withoutStack(expected)] : [actual, expected];
  if (showsDifference) return difference(a, b, operator, custom, isFull);
  return operator === 'notStrictEqual' || operator === 'notDeepStrictEqual' ? sameness(a, operator, isFull) : sideBySide(a, b, operator, isFull);
}

module.exports = { messageOf };
