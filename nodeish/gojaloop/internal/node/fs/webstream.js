// FileHandle's readableWebStream.

const { ReadableStream } = require('../webstreams/index.js');

/**
 * @typedef {object} Controller
 * @property {{ view: ArrayBufferView, respond(count: number): void } | null} byobRequest
 * @property {() => void} close
 */

/**
 * @param {InstanceType<typeof import('./handle.js').FileHandle>} handle
 * @param {boolean} autoClose
 */
function readableWebStream(handle, autoClose) {
  let ended = false;
  async function release() {
    ended = true;
    if (autoClose) await handle.close();
  }
  /** @param {Controller} controller */
  function end(controller) {
    if (ended) return undefined;
    controller.close();
    controller.byobRequest?.respond(0);
    return release();
  }
  return new ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: 16384,
    /** @param {Controller} controller */
    start(controller) { handle.once('close', () => end(controller)); },
    /** @param {Controller} controller */
    async pull(controller) {
      const request = controller.byobRequest;
      if (request === null) return;
      const { bytesRead } = await handle.read(request.view);
      if (bytesRead === 0) await end(controller);
      else if (!ended) request.respond(bytesRead);
    },
    cancel: release,
  });
}

module.exports = { readableWebStream };
