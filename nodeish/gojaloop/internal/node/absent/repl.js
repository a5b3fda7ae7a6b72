// The module repl, which loads and does nothing more.
module.exports = require('../errors/index.js').lack({}, 'repl', ['REPLServer', 'Recoverable', 'start', 'writer']);
