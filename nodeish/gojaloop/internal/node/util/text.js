// Text for terminals: colours, escape sequences and widths.
const { width } = require('./binding');
const { checkString, checkBoolean } = require('../errors/checks.js');

/**
 * The numbers that turn each style on and off.
 * @type {Record<string, number[] | undefined>}
 */
const colors = Object.assign(Object.create(null), {
  reset: [0, 0], bold: [1, 22], dim: [2, 22], italic: [3, 23], underline: [4, 24], blink: [5, 25],
  inverse: [7, 27], hidden: [8, 28], strikethrough: [9, 29], doubleunderline: [21, 24], framed: [51, 54], overlined: [53, 55],
});
['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'].forEach((name, i) => {
  const background = `bg${name[0].toUpperCase()}${name.slice(1)}`;
  colors[name] = [30 + i, 39];
  colors[background] = [40 + i, 49];
  colors[i === 0 ? 'gray' : `${name}Bright`] = [90 + i, 39];
  colors[i === 0 ? 'bgGray' : `${background}Bright`] = [100 + i, 49];
});
for (const [alias, name] of Object.entries({
  grey: 'gray', blackBright: 'gray', bgGrey: 'bgGray', bgBlackBright: 'bgGray', faint: 'dim', crossedout: 'strikethrough', strikeThrough: 'strikethrough',
  crossedOut: 'strikethrough', conceal: 'hidden', swapColors: 'inverse', swapcolors: 'inverse', doubleUnderline: 'doubleunderline',
})) {
  Object.defineProperty(colors, alias, { get: () => colors[name], set(codes) { colors[name] = codes; }, configurable: true });
}

/** @type {(code: number) => string} */
const sequence = (code) => `\x1b[${code}m`;

// An operating-system command with its terminator, a control sequence, or a short escape (ECMA-48).
const escapes = new RegExp(String.raw`\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[()#][0-9A-Za-z]|\x1b[0-9A-PR-TZcf-nq-uy=><~]`, 'g');

/** @param {string} str */
function stripVTControlCharacters(str) {
  checkString(str, 'str');
  return str.includes('\x1b') || str.includes('\x9b') ? str.replace(escapes, '') : str;
}

/**
 * The cells of a terminal that text takes. Its escape sequences take none, unless they are to be kept.
 * @type {(text: string, stripsEscapes?: boolean) => number}
 */
const stringWidth = (text, stripsEscapes = true) => width(stripsEscapes ? stripVTControlCharacters(text) : text);

/** @typedef {{ isTTY?: boolean, getColorDepth?: () => number }} MaybeTerminal */

/** @param {MaybeTerminal | undefined} stream */
function wantsColors(stream) {
  const forced = Reflect.get(globalThis, 'process')?.env?.FORCE_COLOR;
  if (forced !== undefined) return ['', '1', '2', '3', 'true'].includes(forced);
  return Boolean(stream?.isTTY) && (typeof stream?.getColorDepth !== 'function' || stream.getColorDepth() > 2);
}

/**
 * @param {string | string[]} format
 * @param {string} text
 * @param {{ validateStream?: boolean, stream?: MaybeTerminal }} [options]
 */
function styleText(format, text, { validateStream = true, stream } = {}) {
  const errors = require('../errors/index.js');
  checkString(text, 'text');
  checkBoolean(validateStream, 'options.validateStream');
  const styles = (Array.isArray(format) ? format : [format]).filter((name) => name !== 'none').map((name) => {
    const codes = typeof name === 'string' ? colors[name] : undefined;
    if (codes === undefined) throw errors.invalidValue('format', name, `must be one of: '${Object.keys(colors).join("', '")}'`);
    return codes;
  });
  if (validateStream) {
    const target = stream ?? Reflect.get(globalThis, 'process').stdout;
    if (!['write', 'pipe', 'getReader', 'getWriter'].some((method) => typeof target[method] === 'function')) {
      throw errors.invalidType('stream', ['ReadableStream', 'WritableStream', 'Stream'], target);
    }
    if (!wantsColors(target)) return text;
  }
  // Where a nested style ends before the text does, the outer one starts again. Bold and dim share their end.
  const resumed = styles.reduce((inner, [on, off]) => inner.replaceAll(sequence(off), (end, at) => {
    if (at + end.length === inner.length) return end;
    return (off === 22 ? end : '') + sequence(on);
  }), text);
  return styles.reduceRight((inner, [on, off]) => sequence(on) + inner + sequence(off), resumed);
}

module.exports = { colors, sequence, stripVTControlCharacters, stringWidth, wantsColors, styleText };
