// Duplex.from, and the Duplex that stands for a writable and a readable stream.
const { Duplex } = require('./duplex.js');
const { finished } = require('./finished.js');
const { from } = require('./from.js');
const { asyncGenerator, wait } = require('./generator.js');
const { has, hasReadableSide, hasWritableSide, isIterable, isNodeStream, isReadable, isWritable, tearDown, webStatusOf } = require('./status.js');
const { abortError, errors, ignore, nextTick } = require('./support.js');

/** @typedef {import('./types.js').Callback} Callback */
/** @typedef {import('./types.js').Duplex} Instance */
/** @typedef {import('./types.js').Foreign} Foreign */

/**
 * Passes what is written to duplex on to target.
 * @param {Instance} duplex
 * @param {Foreign} target
 */
function forwardWrites(duplex, target) {
  /** @type {Callback | null} */
  let pending = null;
  target.on('drain', () => {
    const done = pending;
    pending = null;
    done?.();
  });
  duplex._write = (chunk, encoding, done) => {
    if (target.write?.(chunk, encoding)) done();
    else pending = done;
  };
}

/**
 * Has duplex give out what source does.
 * @param {Instance} duplex
 * @param {Foreign} source
 */
function forwardReads(duplex, source) {
  let wanted = false;
  duplex._read = () => {
    wanted = false;
    for (let chunk; (chunk = source.read?.()) !== null;) if (!duplex.push(chunk)) return;
    wanted = true;
  };
  source.on('readable', () => { if (wanted) duplex._read(0); });
  source.on('end', () => { duplex.push(null); });
}

/**
 * @param {Foreign | undefined} given the readable stream
 * @param {Foreign | undefined} target
 */
function join(given, target) {
  /** @type {Foreign | undefined} */
  const source = given && !has(given, 'read') ? Reflect.get(Duplex, 'wrap')(given) : given;
  const sides = { readable: Boolean(isReadable(source)), writable: Boolean(isWritable(target)) };
  const duplex = new Duplex({ ...sides, readableObjectMode: source?.readableObjectMode, writableObjectMode: target?.writableObjectMode });
  /** @type {Callback | null} */
  let onReleased = null;
  /** @type {(stream: Foreign, side: 'readable' | 'writable', other: Foreign | undefined) => void} */
  const follow = (stream, side, other) => {
    finished(stream, (error) => {
      sides[side] = false;
      if (error && other) tearDown(other, error);
      if (onReleased) onReleased(error);
      else if (error) duplex.destroy(error);
    });
  };
  if (target && sides.writable) {
    follow(target, 'writable', source);
    forwardWrites(duplex, target);
    duplex._final = (done) => {
      target.once('finish', () => done());
      target.end?.();
    };
  }
  if (source && sides.readable) {
    follow(source, 'readable', source);
    forwardReads(duplex, source);
  }
  duplex._destroy = (error, done) => {
    if (!sides.readable && !sides.writable) return done(error);
    const reason = error || abortError();
    onReleased = (own) => done(own || error);
    for (const stream of [target, source]) if (stream) tearDown(stream, reason);
    return undefined;
  };
  return duplex;
}

/**
 * Calls body with what is written to the stream, as an async iterable.
 * @param {Function} body
 * @param {string} name
 * @returns {Instance}
 */
function fromFunction(body, name) {
  const controller = new (require('../events/abort.js').AbortController)();
  const { signal } = controller;
  /** @type {PromiseWithResolvers<{ chunk?: unknown, isEnd?: boolean, done: Callback }>} */
  let offer = Promise.withResolvers();
  function* input() {
    for (;;) {
      const { chunk, isEnd, done } = yield* wait(offer.promise);
      offer = Promise.withResolvers();
      nextTick(done);
      if (isEnd) return;
      if (signal.aborted) throw abortError(signal);
      yield chunk;
    }
  }
  /** @type {import('./types.js').Options} */
  const options = {
    objectMode: true,
    write(chunk, _, done) { offer.resolve({ chunk, done }); },
    final(done) { offer.resolve({ isEnd: true, done }); },
    destroy(error, done) {
      controller.abort();
      offer.resolve({ isEnd: !error, done: ignore }); // the body may be waiting for input
      done(error);
    },
  };
  const result = body(asyncGenerator(input()), { signal });
  if (isDuplex(result)) return result;
  if (isIterable(result)) return from(Duplex, result, options);
  const invalid = require('./pipeline.js').invalidReturn;
  if (!has(result, 'then')) throw invalid('Iterable, AsyncIterable or AsyncFunction', name, result);
  const completion = Promise.resolve(result).then((value) => {
    if (value !== undefined && value !== null) throw invalid('nully', 'body', value);
  }).catch((error) => tearDown(sink, error));
  /** @type {Instance} */
  const sink = new Duplex({
    ...options,
    readable: false,
    final(done) { offer.resolve({ isEnd: true, done: () => completion.then(() => nextTick(done)) }); },
  });
  return sink;
}

/** @type {(value: unknown) => value is Instance} */
const isDuplex = (value) => has(value, 'pipe') && Boolean(Object(value)._readableState) && has(value, 'on') && has(value, 'write');

/**
 * @param {unknown} body
 * @param {string} name
 * @returns {Instance}
 */
function duplexFrom(body, name) {
  if (isDuplex(body)) return body;
  if (isNodeStream(body)) return hasReadableSide(body) ? join(body, undefined) : join(undefined, hasWritableSide(body) ? body : undefined);
  const kind = webStatusOf(body)?.kind;
  if (kind === 'readable') return join(require('./from_web.js').readableFromWeb(body), undefined);
  if (kind === 'writable') return join(undefined, require('./from_web.js').writableFromWeb(body));
  if (typeof body === 'function') return fromFunction(body, name);
  if (has(body, 'arrayBuffer') && has(body, 'stream')) return duplexFrom(Object(body).arrayBuffer(), name);
  if (isIterable(body)) return from(Duplex, body, { writable: false });
  const { readable, writable } = Object(body);
  if (webStatusOf(readable) && webStatusOf(writable)) return require('./from_web.js').duplexFromWeb(body);
  if (typeof readable === 'object' || typeof writable === 'object') {
    return join(
      readable && (hasReadableSide(readable) ? readable : duplexFrom(readable, name)),
      writable && (hasWritableSide(writable) ? writable : duplexFrom(writable, name)),
    );
  }
  if (!has(body, 'then')) {
    throw errors().invalidType(name, ['Blob', 'ReadableStream', 'WritableStream', 'Stream', 'Iterable', 'AsyncIterable', 'Function', '{ readable, writable } pair', 'Promise'], body);
  }
  const single = new Duplex({ objectMode: true, writable: false, read: ignore });
  Promise.resolve(body).then((value) => {
    if (value !== undefined && value !== null) single.push(value);
    single.push(null);
  }, (error) => tearDown(single, error));
  return single;
}

module.exports = { duplexFrom, forwardReads, forwardWrites };
