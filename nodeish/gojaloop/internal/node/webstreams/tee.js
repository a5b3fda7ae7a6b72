// ReadableStream's tee.
const { queueMicrotask } = require('../timers/microtask.js');
const { ByteSource } = require('./byte_source.js');
const { DefaultSource, Lock } = require('./source.js');
const { one } = require('./support.js');

/**
 * The branches of a byte stream get a copy each, and a branch's own buffer goes to the source to be filled.
 * @param {import('./source.js').Source} source
 */
function tee(source) {
  const hasBytes = source instanceof ByteSource;
  const branches = [0, 1].map(() => (hasBytes ? new ByteSource(0) : new DefaultSource({ highWaterMark: 1, size: one })));
  /** @type {PromiseWithResolvers<void>} */
  const cancellation = Promise.withResolvers();
  /** @type {unknown[]} */
  const reasons = [undefined, undefined];
  const cancelled = [false, false];
  const asksAgain = [false, false];
  let reading = false;
  const sourceEnded = () => { if (cancelled.includes(false)) cancellation.resolve(); };

  /** @param {boolean} byob */
  function acquire(byob) {
    const next = new Lock(source, byob);
    next.closed.promise.catch((error) => {
      if (lock !== next) return;
      for (const branch of branches) branch.error(error);
      sourceEnded();
    });
    return next;
  }
  let lock = acquire(false);

  /**
   * @param {unknown} chunk
   * @param {ByteSource | null} owner of the buffer that holds the chunk
   */
  function share(chunk, owner) {
    asksAgain.fill(false);
    const view = /** @type {Uint8Array} */ (chunk);
    const original = owner ?? branches[0];
    const copy = hasBytes ? view.slice() : view;
    for (const branch of branches) {
      if (branch === owner && branch.isOpen) owner.respond(view.length, view);
      else branch.enqueue(branch === original ? view : copy);
    }
    reading = false;
    if (asksAgain.includes(true)) pull(asksAgain.indexOf(true));
  }

  /** @param {number} index */
  async function pull(index) {
    if (reading) {
      asksAgain[index] = true;
      return;
    }
    reading = true;
    const branch = branches[index];
    const view = branch instanceof ByteSource && branch.offer?.view;
    const owner = view ? branch : null;
    if (lock.byob !== Boolean(view)) {
      lock.release();
      lock = acquire(Boolean(view));
    }
    /** @type {import('./source.js').Request} */
    const request = {
      // The delay lets an error of the source reach the branches first.
      chunk: (chunk) => queueMicrotask(() => share(chunk, owner)),
      close(rest) {
        reading = false;
        for (const each of branches) each.close();
        for (const each of branches) {
          if (each === owner && rest && !cancelled[index]) owner.respond(0, rest);
          else if (each instanceof ByteSource && each.state === 'closed' && each.offer) each.respond(0);
        }
        sourceEnded();
      },
      error() { reading = false; },
    };
    if (view && hasBytes) source.readInto(view, 1, request);
    else source.read(request);
  }

  return branches.map((branch, index) => branch.start({
    pull: () => pull(index),
    cancel(reason) {
      cancelled[index] = true;
      reasons[index] = reason;
      if (!cancelled.includes(false)) cancellation.resolve(source.cancel(reasons));
      return cancellation.promise;
    },
  }));
}

module.exports = { tee };
