// The module inspector, which loads and does nothing more.
module.exports = require('../errors/index.js').lack({ url: () => undefined }, 'inspector', ['Session', 'close', 'open', 'waitForDebugger']);
