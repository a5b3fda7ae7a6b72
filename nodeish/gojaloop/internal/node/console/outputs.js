// The streams of a Console that a script makes.
const { checkInteger, checkObject, checkOneOf } = require('../errors/checks.js');

/**
 * @typedef {object} Stream
 * @property {(text: string, done?: (error?: unknown) => void) => unknown} write
 * @property {(event: string, listener: () => void) => unknown} [once]
 * @property {(event: string, listener: () => void) => unknown} [removeListener]
 * @property {(event: string) => number} [listenerCount]
 * @property {boolean} [isTTY]
 * @property {{ errorEmitted?: boolean }} [_writableState]
 */

/**
 * The way to a standard stream that does not make its object.
 * @typedef {{ write(text: string): void, terminal(): import('../util/text.js').MaybeTerminal }} Direct
 */

const errors = () => require('../errors/index.js');
const ignore = () => {};

/**
 * Neither a throw nor the stream's first error event reaches the script. A standard stream can fail
 * again, and that ends a script which goes on printing to a reader that has gone, as in Node.
 * @type {(stream: Stream, text: string) => void}
 */
function writeQuietly(stream, text) {
  try {
    stream.once?.('error', ignore);
    stream.write(text, (error) => {
      // The event follows this callback.
      if (error && !stream._writableState?.errorEmitted && stream.listenerCount?.('error') === 0) stream.once?.('error', ignore);
    });
  } catch {
    // The console has nowhere to report it.
  } finally {
    stream.removeListener?.('error', ignore);
  }
}

/** @type {(args: unknown[]) => import('./index.js').Settings & { stdout: Stream, stderr: Stream, ignoreErrors: boolean }} */
function checkedOptions(args) {
  const first = Object(args[0]);
  const given = typeof first.write === 'function' ? { stdout: first, stderr: args[1], ignoreErrors: args[2] } : first;
  const { stdout, stderr = stdout, ignoreErrors = true, colorMode = 'auto', inspectOptions, groupIndentation = 2 } = given;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write !== 'function') throw errors().codedError(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', `Console expects a writable stream instance for ${name}`);
  }
  checkOneOf(colorMode, 'colorMode', /** @type {const} */ (['auto', true, false]));
  checkInteger(groupIndentation, 'groupIndentation', 0, 1000);
  if (inspectOptions !== undefined) {
    checkObject(inspectOptions, 'options.inspectOptions');
    const all = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
    if (given.colorMode !== undefined && all.some(({ colors }) => colors !== undefined)) {
      throw errors().codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', 'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"');
    }
  }
  return { stdout, stderr, ignoreErrors: Boolean(ignoreErrors), colorMode, inspectOptions, groupIndentation };
}

module.exports = { writeQuietly, checkedOptions };
