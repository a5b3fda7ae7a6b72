// ReadableStream.
const { checkSignal } = require('../errors/checks.js');
const { codedError, invalidType, invalidValue } = require('../errors/index.js');
const { ByteSource } = require('./byte_source.js');
const { ReadableByteStreamController, ReadableStreamDefaultController } = require('./controllers.js');
const { ReadableStreamBYOBReader, ReadableStreamDefaultReader, iterate, sourceOf } = require('./readers.js');
const { DefaultSource } = require('./source.js');
const { algorithmOf, attach, attempt, dictionary, faceFor, ignore, invalidState, methodOf, one, publish, reportStatus, strategyOf } = require('./support.js');

/** @typedef {import('./source.js').Source} Source */

/**
 * @param {Record<string, unknown>} underlying
 * @param {unknown} strategy
 */
function createSource({ type, autoAllocateChunkSize }, strategy) {
  if (type === undefined) return new DefaultSource(strategyOf(strategy, 1));
  if (`${type}` !== 'bytes') throw invalidValue('source.type', type);
  const { size, highWaterMark } = strategyOf(strategy, 0);
  if (size !== one) throw invalidValue('strategy.size', size, undefined, RangeError);
  const allocation = autoAllocateChunkSize === undefined ? undefined : Math.trunc(Number(autoAllocateChunkSize));
  if (allocation !== undefined && !(allocation > 0 && allocation < Infinity)) throw invalidValue('source.autoAllocateChunkSize', autoAllocateChunkSize);
  return new ByteSource(highWaterMark, allocation);
}

/** @param {Source} source */
function unlocked(source) {
  if (source.lock !== null) throw invalidState('ReadableStream is locked');
  return source;
}

/**
 * @param {Source} source
 * @param {unknown} destination
 * @param {string} name
 * @param {unknown} options
 */
function startPipe(source, destination, name, options) {
  const sink = require('./writable.js').sinkOf(destination, name);
  const { preventAbort, preventCancel, preventClose, signal } = dictionary(options, 'options');
  checkSignal(signal, 'options.signal');
  if (source.lock !== null) throw invalidState('The ReadableStream is locked');
  if (sink.lock !== null) throw invalidState('The WritableStream is locked');
  return require('./pipe.js').pipe(source, sink, { preventAbort, preventCancel, preventClose, signal: signal && Object(signal) });
}

/** @type {(value: unknown, method: string) => Record<string, unknown>} */
function objectFrom(value, method) {
  if (Object(value) !== value) throw invalidState(`${method} must give an object`);
  return Object(value);
}

class ReadableStream {
  /**
   * @param {unknown} [underlying]
   * @param {unknown} [strategy]
   */
  constructor(underlying = {}, strategy = undefined) {
    const methods = dictionary(underlying, 'source');
    if (underlying === null) throw invalidType('source', 'object', underlying);
    const source = createSource(methods, strategy);
    const [cancel, pull, start] = ['cancel', 'pull', 'start'].map((name) => methodOf(methods, `source.${name}`));
    const controller = source instanceof ByteSource ? faceFor(ReadableByteStreamController, source) : faceFor(ReadableStreamDefaultController, source);
    attach(this, source);
    source.start({ start: () => start?.(controller), pull: algorithmOf(() => pull?.(controller)), cancel: algorithmOf(cancel) });
  }

  /** @param {unknown} iterable */
  static from(iterable) {
    const asyncMethod = Object(iterable)[Symbol.asyncIterator];
    const method = asyncMethod ?? Object(iterable)[Symbol.iterator];
    if (typeof method !== 'function') throw codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', `${require('../util/inspect.js').inspect(iterable)} must be iterable`);
    const iterator = /** @type {{ next(): unknown, return?(reason: unknown): unknown }} */ (objectFrom(method.call(iterable), 'The iterator method'));
    const source = new DefaultSource({ highWaterMark: 0, size: one });
    return faceFor(ReadableStream, source.start({
      async pull() {
        const step = objectFrom(await iterator.next(), 'iterator.next()');
        if (step.done) source.close();
        else source.enqueue(asyncMethod ? step.value : await step.value);
      },
      async cancel(reason) {
        if (iterator.return !== undefined && iterator.return !== null) objectFrom(await iterator.return(reason), 'iterator.return()');
      },
    }));
  }

  get locked() { return sourceOf(this).lock !== null; }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) { return attempt(() => unlocked(sourceOf(this)).cancel(reason)); }

  /** @param {{ mode?: string }} [options] */
  getReader(options = undefined) {
    sourceOf(this);
    const { mode } = dictionary(options, 'options');
    if (mode !== undefined && `${mode}` !== 'byob') throw invalidValue('options.mode', mode);
    return mode === undefined ? new ReadableStreamDefaultReader(this) : new ReadableStreamBYOBReader(this);
  }

  /**
   * @param {unknown} transform
   * @param {unknown} [options]
   * @returns {ReadableStream}
   */
  pipeThrough(transform, options = undefined) {
    const source = sourceOf(this);
    const { readable } = Object(transform);
    sourceOf(readable, 'transform.readable');
    startPipe(source, Object(transform).writable, 'transform.writable', options).catch(ignore);
    return readable;
  }

  /**
   * @param {unknown} destination
   * @param {unknown} [options]
   */
  pipeTo(destination, options = undefined) { return attempt(() => startPipe(sourceOf(this), destination, 'destination', options)); }

  /** @returns {ReadableStream[]} */
  tee() { return require('./tee.js').tee(sourceOf(this)).map((branch) => faceFor(ReadableStream, branch)); }

  /** @param {{ preventCancel?: boolean }} [options] */
  values(options = undefined) { return iterate(sourceOf(this), Boolean(dictionary(options, 'options').preventCancel)); }
}

Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, { value: ReadableStream.prototype.values, writable: true, configurable: true });
Object.defineProperty(ReadableStream, 'from', { enumerable: true });
Object.defineProperty(ReadableStream.prototype, Symbol.for('gojaloop.transfer'), {
  value() { return this.pipeThrough(new (require('./transform.js').TransformStream)()); },
});
publish(ReadableStream, (stream) => {
  const source = sourceOf(stream);
  return { locked: source.lock !== null, state: source.state, supportsBYOB: source instanceof ByteSource };
});
reportStatus(ReadableStream, (stream) => {
  const source = sourceOf(stream);
  return { kind: 'readable', state: source.state, disturbed: source.disturbed, closed: () => source.settled.promise, fail: (reason) => source.error(reason) };
});

module.exports = { ReadableStream };
