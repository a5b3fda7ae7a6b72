// The module readline. Many scripts want only the cursor, so the rest loads at first use.
const { lazily } = require('../bootstrap/lazily.js');
const { clearLine, clearScreenDown, cursorTo, moveCursor } = require('./cursor.js');

module.exports = lazily({ clearLine, clearScreenDown, cursorTo, moveCursor }, {
  Interface: () => require('./callbacks.js').Interface,
  createInterface: () => require('./callbacks.js').createInterface,
  emitKeypressEvents: () => require('./keys.js').emitKeypressEvents,
  promises: () => require('./promises.js'),
});
