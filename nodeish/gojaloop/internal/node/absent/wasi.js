// The module wasi, which loads and does nothing more.
module.exports = require('../errors/index.js').lack({}, 'wasi', ['WASI']);
