// Reads a large file in blocks of many chunks, since a trip off the loop costs more than a copy of one.

const { Buffer } = require('../buffer/index.js');
const { operations } = require('./descriptors.js');
const { nextTick, runWithCallback } = require('./steps.js');

const blockSize = 1 << 20;

/**
 * Returns a stand-in for fs.read, for one reader that goes through a file from front to back.
 * @returns {import('./streams.js').Calls['read']}
 */
function readingAhead() {
  const block = Buffer.allocUnsafeSlow(blockSize);
  let start = 0;
  let end = 0;
  return (fd, buffer, offset, length, position, callback) => {
    const serve = () => {
      const count = Math.min(length, end - start);
      buffer.set(block.subarray(start, start + count), offset);
      start += count;
      callback(null, count);
    };
    if (start < end) {
      nextTick(serve);
      return;
    }
    // Whole chunks, so that only the last of the file is short.
    const size = blockSize - (blockSize % Math.min(length, blockSize));
    runWithCallback(operations.read(fd, block, 0, size, position), (/** @type {unknown} */ error, /** @type {number} */ count) => {
      [start, end] = [0, error ? 0 : count];
      if (error) callback(error, 0);
      else serve();
    });
  };
}

module.exports = { blockSize, readingAhead };
