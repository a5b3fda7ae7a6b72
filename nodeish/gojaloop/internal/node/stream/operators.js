// The methods of Readable that work like an array's. Each takes the stream first.
const { checkFunction, checkInteger, checkObject, checkSignal } = require('../errors/checks.js');
const { AbortController, AbortSignal } = require('../events/abort.js');
const { asyncGenerator, forAwait, iteratorOf, wait } = require('./generator.js');
const { Readable } = require('./readable.js');
const { isIterable } = require('./status.js');
const { abortError, errors, ignore } = require('./support.js');

/** @typedef {import('./types.js').Readable} Stream */
/** @typedef {import('./types.js').Signal} Signal */
/** @typedef {{ signal?: Signal, concurrency?: number, highWaterMark?: number } | null | undefined} Options */
/** @typedef {Iterable<unknown> | AsyncIterable<unknown>} Source */
/** @typedef {(value: unknown, context: { signal: Signal }) => unknown} Mapper */

/** What a mapper returns to leave a value out. */
const skip = Symbol('skip');
const end = Symbol('end');

/** @param {Options} options */
function signalOf(options) {
  if (options !== undefined && options !== null) checkObject(options, 'options');
  checkSignal(options?.signal ?? undefined, 'options.signal');
  return options?.signal ?? undefined;
}

/** @param {Signal | undefined} signal */
function heed(signal) {
  if (signal?.aborted) throw abortError(signal);
}

/** @param {Generator<unknown, unknown, unknown>} body */
const streamOf = (body) => Readable.from(asyncGenerator(body));

/**
 * Stands for `for await` in the body of an async generator. A visit that returns true breaks the loop.
 * @param {Source} source
 * @param {(value: unknown) => Generator<unknown, boolean | void, unknown>} visit
 */
function* each(source, visit) {
  const iterator = iteratorOf(source);
  for (let step = yield* wait(iterator.next()); !step.done; step = yield* wait(iterator.next())) {
    /** @type {boolean | void} */
    let stop = true;
    try {
      stop = yield* visit(step.value);
    } finally {
      if (stop) yield* wait(iterator.return?.());
    }
    if (stop) return;
  }
}

/**
 * Yields the mapper's results in order, while it works on the values that follow.
 * @param {Source} source
 * @param {Mapper} mapper
 * @param {{ signal?: Signal, concurrency: number, capacity: number }} limits
 */
function* results(source, mapper, { signal: given, concurrency, capacity }) {
  const signal = AbortSignal.any(given ? [given] : []);
  /** @type {unknown[]} */
  const queue = [];
  let running = 0;
  let stopped = false;
  let wakeProducer = ignore;
  let wakeConsumer = ignore;
  const isBusy = () => !stopped && (running >= concurrency || queue.length >= capacity);
  const review = () => { if (!isBusy()) wakeProducer(); };

  /** @param {unknown} result */
  function add(result) {
    queue.push(result);
    wakeConsumer();
  }

  /** @param {Promise<unknown>} result */
  function track(result) {
    running++;
    result.then(ignore, () => { stopped = true; }).then(() => {
      running--;
      review();
    });
    add(result);
  }

  forAwait(source, (value) => {
    if (stopped) return true;
    heed(signal);
    track(new Promise((resolve) => { resolve(mapper(value, { signal })); }));
    return isBusy() ? new Promise((resolve) => { wakeProducer = () => resolve(false); }) : false;
  }).then(() => add(end), (error) => track(Promise.reject(error)));

  try {
    for (;;) {
      if (queue.length === 0) yield* wait(new Promise((resolve) => { wakeConsumer = () => resolve(undefined); }));
      const result = yield* wait(queue[0]);
      if (result === end) return;
      heed(signal);
      if (result !== skip) yield result;
      queue.shift();
      review();
    }
  } finally {
    stopped = true;
    wakeProducer();
  }
}

/**
 * @param {Source} source
 * @param {Mapper} given the caller's function, to be checked
 * @param {Options} options
 * @param {Mapper} [mapper] what runs in its place
 */
function mapping(source, given, options, mapper = given) {
  checkFunction(given, 'fn');
  const signal = signalOf(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  const highWaterMark = Math.floor(options?.highWaterMark ?? concurrency - 1);
  checkInteger(concurrency, 'options.concurrency', 1);
  checkInteger(highWaterMark, 'options.highWaterMark', 0);
  return results(source, mapper, { signal, concurrency, capacity: concurrency + highWaterMark });
}

/** @type {(source: Source, test: Mapper, options: Options, wanted?: boolean) => Generator<unknown, void, unknown>} */
const matching = (source, test, options, wanted = true) =>
  mapping(source, test, options, async (value, context) => (Boolean(await test(value, context)) === wanted ? value : skip));

/** @param {Generator<unknown, void, unknown>} body */
async function first(body) {
  const generator = asyncGenerator(body);
  const step = await generator.next();
  await generator.return();
  return step;
}

/** @param {unknown} given */
function countOf(given) {
  const count = Number(given) || 0;
  if (count < 0) throw errors().outOfRange('number', '>= 0', count);
  return count;
}

module.exports = {
  /** @type {(stream: Stream, mapper: Mapper, options: Options) => Stream} */
  map: (stream, mapper, options) => streamOf(mapping(stream, mapper, options)),

  /** @type {(stream: Stream, test: Mapper, options: Options) => Stream} */
  filter: (stream, test, options) => streamOf(matching(stream, test, options)),

  /** @type {(stream: Stream, mapper: Mapper, options: Options) => Stream} */
  flatMap: (stream, mapper, options) => streamOf(each(asyncGenerator(mapping(stream, mapper, options)), function* (inner) {
    if (!isIterable(inner)) throw new TypeError(`${errors().received(inner)} is not async iterable`);
    yield* each(inner, function* (value) { yield value; });
  })),

  /** @type {(stream: Stream, count: unknown, options: Options) => Stream} */
  drop(stream, count, options) {
    const signal = signalOf(options);
    let left = countOf(count);
    return streamOf((function* () {
      heed(signal);
      yield* each(stream, function* (value) {
        heed(signal);
        if (left-- <= 0) yield value;
      });
    })());
  },

  /** @type {(stream: Stream, count: unknown, options: Options) => Stream} */
  take(stream, count, options) {
    const signal = signalOf(options);
    let left = countOf(count);
    return streamOf((function* () {
      heed(signal);
      yield* each(stream, function* (value) {
        heed(signal);
        if (left-- > 0) yield value;
        return left <= 0;
      });
    })());
  },

  /** @type {(stream: Stream, next: unknown, options: Options) => Stream} */
  compose(stream, next, options) {
    const signal = signalOf(options);
    const composed = require('./compose.js').compose(stream, next);
    return signal ? require('./abort.js').addAbortSignal(signal, composed) : composed;
  },

  /** @type {(stream: Stream, test: Mapper, options: Options) => Promise<boolean>} */
  some: async (stream, test, options) => !(await first(matching(stream, test, options))).done,

  /** @type {(stream: Stream, test: Mapper, options: Options) => Promise<boolean>} */
  every: async (stream, test, options) => Boolean((await first(matching(stream, test, options, false))).done),

  /** @type {(stream: Stream, test: Mapper, options: Options) => Promise<unknown>} */
  find: async (stream, test, options) => (await first(matching(stream, test, options))).value,

  /** @type {(stream: Stream, visit: Mapper, options: Options) => Promise<void>} */
  async forEach(stream, visit, options) {
    await first(mapping(stream, visit, options, async (value, context) => {
      await visit(value, context);
      return skip;
    }));
  },

  /** @type {(stream: Stream, options: Options) => Promise<unknown[]>} */
  async toArray(stream, options) {
    const signal = signalOf(options);
    /** @type {unknown[]} */
    const values = [];
    await forAwait(stream, (value) => {
      heed(signal);
      values.push(value);
    });
    return values;
  },

  /** @type {(stream: Stream, reducer: (total: unknown, value: unknown, context: object) => unknown, ...rest: [unknown?, Options?]) => Promise<unknown>} */
  async reduce(stream, reducer, ...rest) {
    checkFunction(reducer, 'reducer');
    const signal = signalOf(rest[1]);
    if (signal?.aborted) await require('./promises.js').finished(stream.once('error', ignore).destroy(abortError(signal)));
    const controller = new AbortController();
    const context = { signal: signal ? AbortSignal.any([signal, controller.signal]) : controller.signal };
    let total = rest.length > 0 ? rest[0] : skip;
    try {
      await forAwait(stream, async (value) => {
        heed(signal);
        total = total === skip ? value : await reducer(total, value, context);
      });
    } finally {
      controller.abort();
    }
    if (total === skip) throw errors().codedError(TypeError, 'ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
    return total;
  },
};
