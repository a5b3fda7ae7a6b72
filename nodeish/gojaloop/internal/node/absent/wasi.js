// The module wasi, which loads and does nothing more.
module.exports = require('./index.js').lackOther({}, 'wasi', 'WASI');
