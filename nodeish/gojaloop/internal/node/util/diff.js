// The difference between two lists of strings.
const { editScript } = require('./binding');
const { checkString } = require('../errors/checks.js');

/** @typedef {[side: 1 | 0 | -1, text: string]} Step 1 is in the actual list alone, and -1 in the expected one. */

/**
 * @param {ArrayLike<string>} actual
 * @param {ArrayLike<string>} expected
 * @param {boolean} [ignoresCommas] whether a comma at an item's end makes no difference
 * @returns {Step[]}
 */
function stepsBetween(actual, expected, ignoresCommas) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  /** @param {ArrayLike<string>} list */
  const numbered = (list) => new Uint8Array(Uint32Array.from(Array.from({ length: list.length }, (_, i) => {
    const key = ignoresCommas && list[i].endsWith(',') ? list[i].slice(0, -1) : list[i];
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key) ?? 0;
  })).buffer);
  let [a, e] = [0, 0];
  return Array.from(editScript(numbered(actual), numbered(expected)), (letter) => {
    if (letter === '+') return [1, actual[a++]];
    if (letter === '-') return [-1, expected[e++]];
    const [one, other] = [actual[a++], expected[e++]];
    return [0, one.length < other.length ? other : one];
  });
}

/** @type {(actual: string | string[], expected: string | string[]) => Step[]} */
function diff(actual, expected) {
  if (actual === expected) return [];
  for (const [name, value] of Object.entries({ actual, expected })) {
    if (Array.isArray(value)) {
      value.forEach((item, i) => checkString(item, `${name}[${i}]`));
    } else {
      checkString(value, name);
    }
  }
  return stepsBetween(actual, expected);
}

module.exports = { stepsBetween, diff };
