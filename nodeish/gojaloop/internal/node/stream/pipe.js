// readable.pipe and readable.unpipe.
const { fail } = require('./lifecycle.js');
const { nextTick } = require('./support.js');

/** @typedef {import('./types.js').Readable} Readable */
/** @typedef {import('./types.js').Writable & { _isStdio?: boolean }} Target */

/**
 * Puts a listener first, also on an emitter from before prependListener.
 * @param {import('./types.js').Stream} emitter
 * @param {string} name
 * @param {Function} listener
 */
function listenFirst(emitter, name, listener) {
  const present = emitter._events?.[name];
  if (typeof emitter.prependListener === 'function') emitter.prependListener(name, listener);
  else if (present && emitter._events) emitter._events[name] = [listener, present].flat();
  else emitter.on(name, listener);
}

/**
 * @param {Readable} source
 * @param {Target} target
 * @param {{ end?: boolean }} [options]
 */
function pipe(source, target, options) {
  const state = source._readableState;
  if (state.pipes.length === 1 && !state.multiAwaitDrain) {
    state.multiAwaitDrain = true;
    state.awaitDrainWriters = new Set(state.awaitDrainWriters ? state.pipes : []);
  }
  if (state.pipes.length === 0) state.pipes = [target];
  else state.pipes.push(target);
  let connected = true;
  let watchesDrain = false;

  const disconnect = () => { source.unpipe(target); };
  const onEnd = options?.end === false || target._isStdio ? disconnect : () => { target.end(); };

  function onDrain() {
    const full = state.awaitDrainWriters;
    if (full instanceof Set) full.delete(target);
    else state.awaitDrainWriters = null;
    if (!(full instanceof Set && full.size > 0) && source.listenerCount('data') > 0) source.resume();
  }

  function awaitDrain() {
    if (connected) {
      if (state.pipes.length === 1 && state.pipes[0] === target) {
        state.awaitDrainWriters = target;
        state.multiAwaitDrain = false;
      } else if (state.awaitDrainWriters instanceof Set && state.pipes.includes(target)) {
        state.awaitDrainWriters.add(target);
      }
      source.pause();
    }
    if (!watchesDrain) target.on('drain', onDrain);
    watchesDrain = true;
  }

  /** @param {unknown} chunk */
  function onData(chunk) {
    try {
      if (target.write(chunk) === false) awaitDrain();
    } catch (error) {
      target.destroy(error);
    }
  }

  /**
   * Listening must not swallow an error that nobody else handles.
   * @param {unknown} error
   */
  function onError(error) {
    disconnect();
    target.removeListener('error', onError);
    if (target.listenerCount('error') > 0) return;
    if ((target._writableState ?? target._readableState)?.errorEmitted === false) fail(target, error);
    else target.emit('error', error);
  }

  function onDone() {
    target.removeListener('close', onDone);
    target.removeListener('finish', onDone);
    disconnect();
  }

  /**
   * @param {unknown} from
   * @param {{ hasUnpiped: boolean }} [note] lets one unpipe undo only one of several pipes between the same streams
   */
  function onUnpipe(from, note) {
    if (from !== source || note?.hasUnpiped !== false) return;
    note.hasUnpiped = true;
    connected = false;
    for (const [name, listener] of Object.entries({ close: onDone, finish: onDone, drain: onDrain, error: onError, unpipe: onUnpipe })) {
      target.removeListener(name, listener);
    }
    source.removeListener('end', onEnd);
    source.removeListener('data', onData);
    // The other targets must not wait for a drain that will not be heard.
    if (watchesDrain && state.awaitDrainWriters && target._writableState?.needDrain !== false) onDrain();
  }

  if (state.endEmitted) nextTick(onEnd);
  else source.once('end', onEnd);
  target.on('unpipe', onUnpipe);
  source.on('data', onData);
  listenFirst(target, 'error', onError);
  target.once('close', onDone);
  target.once('finish', onDone);
  target.emit('pipe', source);
  if (target.writableNeedDrain === true) awaitDrain();
  else if (!state.flowing) source.resume();
}

/**
 * @param {Readable} source
 * @param {unknown} target or nothing, for all
 */
function unpipe(source, target) {
  const { pipes } = source._readableState;
  const index = target ? pipes.findIndex((each) => each === target) : 0;
  if (index < 0 || pipes.length === 0) return;
  const removed = pipes.splice(index, target ? 1 : pipes.length);
  if (pipes.length === 0) source.pause();
  for (const each of removed) each.emit('unpipe', source, { hasUnpiped: false });
}

module.exports = { listenFirst, pipe, unpipe };
