// How inspect shows an error: its stack, under its class's name, and the properties that the stack does not tell.
const { adoptStack } = require('../language/binding');

/** @typedef {import('./printer.js').Printer} Printer */

const frameStart = '\n    at ';

/** @type {(object: object, key: PropertyKey) => unknown} */
function quietly(object, key) {
  try {
    return Reflect.get(object, key);
  } catch {
    return undefined;
  }
}

/** @param {Error} error */
function stackOf(error) {
  try {
    adoptStack(error);
    const { stack } = error;
    return stack && typeof stack === 'string' ? stack : Error.prototype.toString.call(error);
  } catch {
    return 'object Error';
  }
}

/** @type {(stack: string, error: Error, name: import('./shapes.js').Name) => string} */
function underClassName(stack, error, name) {
  const word = /^[A-Za-z0-9_]*Error(?=:|\n|$)/.exec(stack)?.[0];
  if (name.type === null) return word === undefined ? `${name.full()}: ${stack}` : name.full('', word) + stack.slice(word.length);
  if (word === undefined || word !== quietly(error, 'name')) return stack;
  const title = name.full();
  return (title.includes(word) ? title : `${title} [${word}]`) + stack.slice(word.length);
}

/**
 * Folds the first run of more than three frames that the cause has too.
 * @type {(printer: Printer, frames: string[], cause: unknown) => void}
 */
function foldShared(printer, frames, cause) {
  if (!(cause instanceof Error)) return;
  const others = stackOf(cause).split('\n');
  for (let start = 0; start < frames.length; start++) {
    const there = others.indexOf(frames[start]);
    let count = 0;
    while (there >= 0 && start + count < frames.length && frames[start + count] === others[there + count]) count++;
    if (count > 3) {
      frames.splice(start + 1, count - 2, printer.style(`    ... ${count - 2} lines matching cause stack trace ...`, 'undefined'));
      return;
    }
  }
}

/** @type {(printer: Printer, frame: string) => string} */
function highlighted(printer, frame) {
  if (/[ (]node:[^ ]+:\d+:\d+\)?$/.test(frame)) return printer.style(frame, 'undefined');
  return frame.replace(/(node_modules[\\/])((?:@[^\\/]+[\\/])?[^\\/]+)/g, (_, folder, name) => folder + printer.style(name, 'module'));
}

/** @type {(printer: Printer, error: Error, name: import('./shapes.js').Name, ownKeys: (string | symbol)[]) => import('./shapes.js').Shape} */
function errorShape(printer, error, name, ownKeys) {
  const stack = stackOf(error);
  const keys = ownKeys.filter((key) => {
    if (printer.options.showHidden || (key !== 'name' && key !== 'message' && key !== 'stack')) return true;
    const value = quietly(error, key);
    return typeof value !== 'string' || !stack.includes(value);
  });
  if (Object.hasOwn(error, 'cause') && !keys.includes('cause')) keys.push('cause');
  if (Object.hasOwn(error, 'errors') && !keys.includes('errors') && Array.isArray(quietly(error, 'errors'))) keys.push('errors');

  const text = underClassName(stack, error, name);
  // A message may quote another stack.
  const message = quietly(error, 'message');
  const start = text.indexOf(frameStart, typeof message === 'string' && text.includes(message) ? text.indexOf(message) + message.length : 0);
  if (start < 0) return { head: printer.indented(`[${text}]`), open: '{', close: '}', keys };
  const frames = text.slice(start + 1).split('\n');
  foldShared(printer, frames, quietly(error, 'cause'));
  const lines = printer.options.colors ? frames.map((frame) => highlighted(printer, frame)) : frames;
  return { head: printer.indented(`${text.slice(0, start)}\n${lines.join('\n')}`), open: '{', close: '}', keys };
}

module.exports = { errorShape };
