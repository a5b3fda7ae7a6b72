// Array.fromAsync, and the message of Promise.any.

/** @type {(type: unknown) => boolean} */
function isConstructor(type) {
  try {
    Reflect.construct(Object, [], /** @type {Function} */ (type));
    return true;
  } catch {
    return false;
  }
}

/** @type {(Type: unknown, items: unknown, map: unknown, receiver: unknown) => Promise<unknown>} */
async function fromAsync(Type, items, map, receiver) {
  if (map !== undefined && typeof map !== 'function') throw new TypeError(`${String(map)} is not a function`);
  if (items === undefined || items === null) throw new TypeError('Array.fromAsync needs an iterable or array-like object');
  const source = Object(items);
  const startAsync = source[Symbol.asyncIterator];
  const start = startAsync ?? source[Symbol.iterator];
  const length = start ? Infinity : Math.max(Math.trunc(source.length) || 0, 0);
  const result = Reflect.construct(isConstructor(Type) ? /** @type {Function} */ (Type) : Array, start ? [] : [length]);
  const iterator = start?.call(items);
  let index = 0;
  for (; index < length; index++) {
    let step = iterator === undefined ? { value: source[index] } : iterator.next();
    if (startAsync) step = await step;
    if (Object(step) !== step) throw new TypeError(`Iterator result ${String(step)} is not an object`);
    if (step.done) break;
    try {
      let value = startAsync ? step.value : await step.value;
      if (map !== undefined) value = await map.call(receiver, value, index);
      Object.defineProperty(result, index, { value, writable: true, enumerable: true, configurable: true });
    } catch (error) {
      // The first error is the one that counts.
      await Promise.try(() => iterator?.return?.()).catch(() => {});
      throw error;
    }
  }
  result.length = index;
  return result;
}

/**
 * goja's Promise.any gives its error no message. This stand-in for the constructor adds V8's
 * on the way, which takes no further job.
 * @param {PromiseConstructor} Original
 */
function explaining(Original) {
  /** @param {unknown} error */
  const explained = (error) => (error instanceof AggregateError && error.message === '' ? new AggregateError(error.errors, 'All promises were rejected') : error);
  /** @param {(resolve: unknown, reject: (error: unknown) => void) => void} start */
  function StandIn(start) { return new Original((resolve, reject) => { start(resolve, (error) => reject(explained(error))); }); }
  StandIn.resolve = (/** @type {unknown} */ value) => Original.resolve(value);
  return StandIn;
}

module.exports = { fromAsync, explaining };
