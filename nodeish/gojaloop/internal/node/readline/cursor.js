// The functions that move a terminal's cursor and clear its screen.
const { checkFunction } = require('../errors/checks.js');

/** @typedef {{ write(text: string, done?: (error?: unknown) => void): boolean } | null | undefined} Output */
/** @typedef {(error?: Error | null) => void} Callback */

const errors = () => require('../errors/index.js');

/** @type {(distance: number, back: string, forth: string) => string} */
const step = (distance, back, forth) => (distance < 0 || distance > 0 ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forth}` : '');

const codes = {
  /** @type {(x: number, y?: number) => string} */
  cursorTo: (x, y) => (y === undefined ? `\x1b[${x + 1}G` : `\x1b[${y + 1};${x + 1}H`),
  /** @type {(dx: number, dy: number) => string} */
  moveCursor: (dx, dy) => step(dx, 'D', 'C') + step(dy, 'A', 'B'),
  /** @type {(direction: number) => string} */
  clearLine: (direction) => (direction > 0 ? '\x1b[0K' : `\x1b[${direction < 0 ? 1 : 2}K`),
  clearScreenDown: () => '\x1b[0J',
};

/** @type {(stream: Output, code: string, callback?: Callback) => boolean} */
function send(stream, code, callback) {
  if (callback !== undefined) checkFunction(callback, 'callback');
  if (stream && code !== '') return stream.write(code, /** @type {(error?: unknown) => void} */ (callback));
  if (callback) require('../process/index.js').nextTick(callback, null);
  return true;
}

/** @type {(stream: Output, x: number, y?: number | Callback, callback?: Callback) => boolean} */
function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') return cursorTo(stream, x, undefined, y);
  if (Number.isNaN(x)) throw errors().invalidValue('x', x);
  if (Number.isNaN(y)) throw errors().invalidValue('y', y);
  const row = typeof y === 'number' ? y : undefined;
  if (typeof x === 'number') return send(stream, codes.cursorTo(x, row), callback);
  if (stream && row !== undefined) throw errors().codedError(TypeError, 'ERR_INVALID_CURSOR_POS', 'Cannot set cursor row without setting its column');
  return send(stream, '', callback);
}

/** @type {(stream: Output, dx: number, dy: number, callback?: Callback) => boolean} */
const moveCursor = (stream, dx, dy, callback) => send(stream, codes.moveCursor(dx, dy), callback);

/** @type {(stream: Output, direction: number, callback?: Callback) => boolean} */
const clearLine = (stream, direction, callback) => send(stream, codes.clearLine(direction), callback);

/** @type {(stream: Output, callback?: Callback) => boolean} */
const clearScreenDown = (stream, callback) => send(stream, codes.clearScreenDown(), callback);

module.exports = { clearLine, clearScreenDown, codes, cursorTo, moveCursor };
