// Async generators, which goja lacks, made from plain ones.

/** What a body yields to wait for a promise. Anything else that it yields is a value for the consumer. */
class Wait {
  /** @param {unknown} promise */
  constructor(promise) { this.promise = promise; }
}

/**
 * `yield* wait(promise)` stands for `await promise`.
 * @template Value
 * @param {Value} promise
 * @returns {Generator<Wait, Awaited<Value>, never>}
 */
function* wait(promise) { return yield new Wait(promise); }

/** @implements {AsyncIterableIterator<unknown>} */
class AsyncGenerator {
  #body;
  /** @type {Promise<unknown> | null} */
  #latest = null;

  /** @param {Generator<unknown, unknown, never>} body */
  constructor(body) { this.#body = /** @type {Generator<unknown, unknown, unknown>} */ (body); }

  /**
   * @param {'next' | 'return' | 'throw'} method
   * @param {unknown} input
   * @returns {Promise<IteratorResult<unknown>>}
   */
  async #advance(method, input) {
    for (;;) {
      const step = this.#body[method](input);
      if (step.done) return { value: step.value, done: true };
      try {
        if (!(step.value instanceof Wait)) return { value: await step.value, done: false };
        input = await step.value.promise;
        method = 'next';
      } catch (error) {
        input = error;
        method = 'throw';
      }
    }
  }

  /**
   * Serves the calls one after the other.
   * @param {'next' | 'return' | 'throw'} method
   * @param {unknown} input
   */
  #request(method, input) {
    const advance = () => this.#advance(method, input);
    const result = this.#latest === null ? advance() : this.#latest.then(advance, advance);
    this.#latest = result;
    return result.finally(() => { if (this.#latest === result) this.#latest = null; });
  }

  next() { return this.#request('next', undefined); }
  /** @param {unknown} [value] */
  return(value) { return this.#request('return', value); }
  /** @param {unknown} [error] */
  throw(error) { return this.#request('throw', error); }
  [Symbol.asyncIterator]() { return this; }
  async [Symbol.asyncDispose]() { await this.return(); }
}

/**
 * @param {Iterable<unknown> | AsyncIterable<unknown>} source
 * @returns {Iterator<unknown> | AsyncIterator<unknown>}
 */
const iteratorOf = (source) => Object(source)[Symbol.asyncIterator]?.() ?? Object(source)[Symbol.iterator]();

/**
 * Stands for `for await`. A visit that returns true breaks the loop.
 * @param {Iterable<unknown> | AsyncIterable<unknown>} source
 * @param {(value: unknown) => boolean | void | Promise<boolean | void>} visit
 */
async function forAwait(source, visit) {
  const iterator = iteratorOf(source);
  const yieldsPromises = !(Symbol.asyncIterator in Object(source));
  for (let step = await iterator.next(); !step.done; step = await iterator.next()) {
    let stop;
    try {
      stop = visit(yieldsPromises ? await step.value : step.value);
      if (typeof stop === 'object') stop = await stop;
    } catch (error) {
      await (async () => iterator.return?.())().catch(() => {}); // the first error counts
      throw error;
    }
    if (stop) {
      await iterator.return?.();
      return;
    }
  }
}

module.exports = { AsyncGenerator, forAwait, iteratorOf, wait };
