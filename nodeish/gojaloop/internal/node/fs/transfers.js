// The callback forms of the reads and writes.

const descriptors = require('./descriptors.js');
const { runWithCallback, takeCallback, named } = require('./steps.js');

/**
 * The callback of a read or a write also gets the buffer.
 * @param {'read' | 'readv' | 'write' | 'writev'} name
 * @param {string} countName
 * @param {string} bufferName
 */
function transferForm(name, countName, bufferName) {
  /** @type {(fd: unknown, ...args: unknown[]) => void} */
  const form = function (fd, ...given) {
    // A function in the buffer's place is the callback only if nothing follows it.
    const callback = given.length === 1 && typeof given[0] === 'function' ? given.pop() : takeCallback(given);
    const args = name === 'read' ? descriptors.withReadBuffer(given) : given;
    runWithCallback(descriptors.operations[name](fd, ...args), callback, (count) => [count ?? 0, args[0]]);
  };
  return Object.defineProperty(named(name, form), Symbol.for('nodejs.util.promisify.customArgs'), { value: [countName, bufferName] });
}

module.exports = {
  read: transferForm('read', 'bytesRead', 'buffer'),
  readv: transferForm('readv', 'bytesRead', 'buffers'),
  write: transferForm('write', 'bytesWritten', 'buffer'),
  writev: transferForm('writev', 'bytesWritten', 'buffers'),
};
