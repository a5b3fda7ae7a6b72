// The module repl, which loads and does nothing more.
module.exports = require('./index.js').lackOther({}, 'repl', 'REPLServer Recoverable start writer');
