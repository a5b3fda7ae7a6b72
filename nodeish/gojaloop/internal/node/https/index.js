// The module https, which loads and does nothing more.
module.exports = require('../absent/index.js').lackNetwork({}, 'https', 'Agent Server createServer get request');
