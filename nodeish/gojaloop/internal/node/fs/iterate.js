// Makes the module's async iterators, since goja has no async generators.

/**
 * @template T
 * @param {() => Promise<T | null>} pull gives null at the end
 * @param {() => unknown} [finish] runs once, however the iteration ends, if it has begun
 * @returns {AsyncIterableIterator<T>}
 */
function iterate(pull, finish) {
  /** @type {Promise<unknown>} */
  let turn = Promise.resolve();
  let state = 'new';
  let waiting = 0;

  /** @returns {Promise<IteratorResult<T>>} */
  async function end() {
    const hasBegun = state === 'running';
    state = 'ended';
    if (hasBegun) await finish?.();
    return { value: undefined, done: true };
  }

  /** @returns {Promise<IteratorResult<T>>} */
  async function advance() {
    if (state === 'ended') return end();
    state = 'running';
    let value;
    try {
      value = await pull();
    } catch (error) {
      await end();
      throw error;
    }
    return value === null ? end() : { value, done: false };
  }

  /** @param {() => Promise<IteratorResult<T>>} step */
  function inTurn(step) {
    const result = waiting++ === 0 ? step() : turn.then(step);
    const leave = () => { waiting--; };
    turn = result.then(leave, leave);
    return result;
  }

  return {
    next: () => inTurn(advance),
    return: () => inTurn(end),
    throw: (error) => inTurn(() => end().then(() => { throw error; })),
    [Symbol.asyncIterator]() { return this; },
  };
}

module.exports = { iterate };
