// The module inspector, which loads and does nothing more.
module.exports = require('./index.js').lackOther({ url: () => undefined }, 'inspector', 'Session close open waitForDebugger');
