// The connections and listeners that the host hands to a script.
const { wrap } = require('../net/handle.js');
const net = require('../net/index.js');

module.exports = {
  socket: (/** @type {import('../net/binding').Native} */ native) => new net.Socket({ handle: wrap(native) }),
  listener: wrap,
};
