// Async generators and for await, which goja lacks, for the built-in files.
const { Await, generate } = require('../module/generators.js');

/**
 * `yield* wait(promise)` stands for `await promise` in a body.
 * @template Value
 * @param {Value} promise
 * @returns {Generator<unknown, Awaited<Value>, unknown>}
 */
function* wait(promise) { return /** @type {Awaited<Value>} */ (yield new Await(promise)); }

/** @param {Generator<unknown, unknown, unknown>} body */
const asyncGenerator = (body) => /** @type {AsyncGenerator<unknown, void, unknown>} */ (generate(undefined, null, () => body));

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

module.exports = { asyncGenerator, forAwait, iteratorOf, wait };
