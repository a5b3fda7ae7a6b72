// The flag d of a regular expression literal. goja does not tell where a group matched, so a twin of
// the pattern has, at the start of each group, a further one that takes the rest of the text.

/** @param {RegExp} pattern */
function twinOf(pattern) {
  /** @type {boolean[]} for each open parenthesis, whether it captures */
  const open = [];
  /** @type {(string | undefined)[]} */
  const names = [undefined];
  const source = pattern.source.replace(/\\([1-9]\d*)|\\[^]|\[(?:\\[^]|[^\]\\])*\]|\((?:\?<(?![=!])([^>]*)>|\?)?|\)/g, (token, number, name) => {
    if (number) return `\\${2 * number - 1}`;
    if (token === ')') return open.pop() ? '))' : ')';
    if (token[0] !== '(') return token;
    open.push(token !== '(?');
    if (token === '(?') return token;
    names.push(name);
    return `${token}(?=([^]*))(?:`;
  });
  return { twin: new RegExp(source, `${pattern.flags.replace(/[dgy]/g, '')}y`), names };
}

/** @type {(pattern: RegExp, match: RegExpExecArray) => unknown} */
function indicesOf(pattern, match) {
  const { twin, names } = twinOf(pattern);
  twin.lastIndex = match.index;
  const rests = twin.exec(match.input) ?? [];
  const groups = match.groups && Object.create(null);
  const indices = names.map((name, number) => {
    const start = number === 0 ? match.index : match.input.length - rests[2 * number]?.length;
    const range = match[number] === undefined ? undefined : [start, start + match[number].length];
    if (name !== undefined) groups[name] = range;
    return range;
  });
  return Object.assign(indices, { groups });
}

// A class, because matchAll and split copy a pattern through its constructor.
const WithIndices = class RegExp extends globalThis.RegExp {
  /**
   * @param {globalThis.RegExp | string} pattern
   * @param {string} [flags]
   */
  constructor(pattern, flags) {
    const original = new globalThis.RegExp(pattern, flags?.replace('d', ''));
    super(original.source, original.flags); // given an object, goja would copy its prototype too
    Object.defineProperty(this, 'exec', { value: this.exec, writable: true, configurable: true }); // goja's shortcuts look no further
  }

  get hasIndices() { return true; }

  /** @param {string} text */
  exec(text) {
    const match = super.exec(text);
    return match && Object.assign(match, { indices: indicesOf(this, match) });
  }
};

module.exports = { withIndices: (/** @type {RegExp} */ pattern) => new WithIndices(pattern) };
