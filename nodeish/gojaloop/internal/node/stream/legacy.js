// Streams of the first kind, which only emit 'data' and 'end'.
const { fail } = require('./lifecycle.js');
const { listenFirst } = require('./pipe.js');

/** @typedef {import('./types.js').Foreign} Foreign */

/**
 * @param {Foreign & import('./types.js').Stream} source
 * @param {Foreign & import('./types.js').Stream} target
 * @param {{ end?: boolean }} [options]
 */
function pipe(source, target, options) {
  /** @type {(() => void)[]} */
  const undo = [];
  const disconnect = () => { for (const step of undo.splice(0)) step(); };
  /** @type {(emitter: typeof source, name: string, listener: Function) => void} */
  const listen = (emitter, name, listener) => {
    if (name === 'error') listenFirst(emitter, name, listener);
    else emitter.on(name, listener);
    undo.push(() => emitter.removeListener(name, listener));
  };

  listen(source, 'data', (/** @type {unknown} */ chunk) => { if (target.writable && target.write?.(chunk) === false) source.pause?.(); });
  listen(target, 'drain', () => { if (source.readable) source.resume?.(); });
  if (!target._isStdio && options?.end !== false) {
    let over = false;
    for (const [name, method] of /** @type {const} */ ([['end', 'end'], ['close', 'destroy']])) {
      listen(source, name, () => {
        if (over) return;
        over = true;
        target[method]?.();
      });
    }
  }
  for (const emitter of [source, target]) {
    listen(emitter, 'error', (/** @type {unknown} */ error) => {
      disconnect();
      if (emitter.listenerCount?.('error') === 0) emitter.emit('error', error);
    });
    listen(emitter, 'close', disconnect);
  }
  listen(source, 'end', disconnect);
  target.emit('pipe', source);
}

/**
 * Feeds stream from source, and lends it the methods of source that it lacks.
 * @param {import('./types.js').Readable} stream
 * @param {Foreign} source
 */
function wrap(stream, source) {
  let paused = false;
  source.on('data', (/** @type {unknown} */ chunk) => {
    if (stream.push(chunk) || !source.pause) return;
    paused = true;
    source.pause();
  });
  source.on('end', () => { stream.push(null); });
  source.on('error', (/** @type {unknown} */ error) => fail(stream, error));
  for (const name of ['close', 'destroy']) source.on(name, () => { stream.destroy(); });
  stream._read = () => {
    if (!paused) return;
    paused = false;
    source.resume?.();
  };
  for (const name of Object.keys(source)) {
    const member = Reflect.get(source, name);
    if (typeof member === 'function' && Reflect.get(stream, name) === undefined) Reflect.set(stream, name, member.bind(source));
  }
}

module.exports = { pipe, wrap };
