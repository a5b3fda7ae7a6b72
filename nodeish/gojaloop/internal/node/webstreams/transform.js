// TransformStream and its controller.
const { illegalConstructor, invalidType, invalidValue } = require('../errors/index.js');
const { ReadableStream } = require('./readable.js');
const { Sink } = require('./sink.js');
const { DefaultSource } = require('./source.js');
const { Signal, algorithmOf, attach, dictionary, faceFor, invalidState, methodOf, publish, reportStatus, strategyOf, unwrapper } = require('./support.js');
const { WritableStream } = require('./writable.js');

/** @typedef {import('./support.js').Algorithm} Algorithm */
/** @typedef {import('./support.js').Strategy} Strategy */

class Transformer {
  /**
   * Pending for as long as the readable side wants nothing.
   * @type {Signal}
   */
  demand = new Signal();
  /**
   * Whichever of close, abort and cancel comes first decides for all.
   * @type {Promise<unknown> | undefined}
   */
  #ending;

  /**
   * @param {Strategy} input
   * @param {Strategy} output
   */
  constructor(input, output) {
    this.sink = new Sink(input);
    this.source = new DefaultSource(output);
    this.writable = faceFor(WritableStream, this.sink);
    this.readable = faceFor(ReadableStream, this.source);
  }

  /**
   * @param {Promise<unknown>} started
   * @param {{ transform: Algorithm, flush: Algorithm, cancel: Algorithm }} algorithms
   */
  start(started, { transform, flush, cancel }) {
    const { sink, source } = this;
    /** @param {unknown} chunk */
    const pass = (chunk) => this.#ending?.then(() => { throw sink.storedError; }) ?? transform(chunk).catch((error) => {
      this.error(error);
      throw error;
    });
    /** @type {(result: Promise<unknown>, side: Sink | DefaultSource, fail: (reason: unknown) => void, succeed: () => void) => Promise<unknown>} */
    const end = (result, side, fail, succeed) => result.then(() => {
      if (side.state === 'errored') throw side.storedError;
      succeed();
    }, (error) => {
      fail(error);
      throw error;
    });
    /** @param {unknown} reason */
    const failOutput = (reason) => source.error(reason);
    sink.start({
      start: () => started,
      write: (chunk) => (!this.demand.pending ? pass(chunk) : this.demand.promise.then(() => {
        if (sink.state === 'erroring') throw sink.storedError;
        return pass(chunk);
      })),
      close: () => this.#ending ??= end(flush(), source, failOutput, () => source.close()),
      abort: (reason) => this.#ending ??= end(cancel(reason), source, failOutput, () => failOutput(reason)),
    });
    source.start({
      start: () => started,
      pull: async () => this.demand.resolve(),
      cancel: (reason) => this.#ending ??= end(cancel(reason), sink, (error) => this.failInput(error), () => this.failInput(reason)),
    });
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    const { source } = this;
    if (!source.isOpen) throw invalidState('Unable to enqueue');
    try {
      source.enqueue(chunk);
    } catch (error) {
      this.failInput(error);
      throw source.storedError;
    }
    if (source.wantsData) this.demand.resolve();
    else if (!this.demand.pending) this.demand = new Signal();
  }

  /** @param {unknown} reason */
  failInput(reason) {
    this.sink.error(reason);
    this.demand.resolve();
  }

  /** @param {unknown} reason */
  error(reason) {
    this.source.error(reason);
    this.failInput(reason);
  }
}

const transformerOf = unwrapper(Transformer, 'TransformStream');
const controlledOf = unwrapper(Transformer, 'TransformStreamDefaultController');

class TransformStreamDefaultController {
  constructor() { throw illegalConstructor(); }
  get desiredSize() { return controlledOf(this).source.desiredSize; }
  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) { controlledOf(this).enqueue(chunk); }
  /** @param {unknown} [reason] */
  error(reason = undefined) { controlledOf(this).error(reason); }
  terminate() {
    const transformer = controlledOf(this);
    transformer.source.close();
    transformer.failInput(invalidState('TransformStream has been terminated'));
  }
}

class TransformStream {
  /**
   * @param {unknown} [underlying]
   * @param {unknown} [writableStrategy]
   * @param {unknown} [readableStrategy]
   */
  constructor(underlying = {}, writableStrategy = undefined, readableStrategy = undefined) {
    if (underlying === null) throw invalidType('transformer', 'object', underlying);
    const methods = dictionary(underlying, 'transformer');
    for (const name of ['readableType', 'writableType']) {
      if (methods[name] !== undefined) throw invalidValue(`transformer.${name}`, methods[name], undefined, RangeError);
    }
    const [cancel, flush, start, transform] = ['cancel', 'flush', 'start', 'transform'].map((name) => methodOf(methods, `transformer.${name}`));
    const transformer = new Transformer(strategyOf(writableStrategy, 1, 'writableStrategy'), strategyOf(readableStrategy, 0, 'readableStrategy'));
    const controller = faceFor(TransformStreamDefaultController, transformer);
    const started = Promise.withResolvers();
    attach(this, transformer);
    transformer.start(started.promise, {
      transform: algorithmOf((chunk) => (transform ? transform(chunk, controller) : transformer.enqueue(chunk))),
      flush: algorithmOf(() => flush?.(controller)),
      cancel: algorithmOf(cancel),
    });
    started.resolve(start?.(controller));
  }

  get readable() { return transformerOf(this).readable; }
  get writable() { return transformerOf(this).writable; }
}

publish(TransformStreamDefaultController, []);
publish(TransformStream, (stream) => {
  const { readable, writable, demand } = transformerOf(stream);
  return { readable, writable, backpressure: demand.pending };
});
reportStatus(TransformStream, () => ({ kind: 'transform' }));

module.exports = { TransformStream, TransformStreamDefaultController };
