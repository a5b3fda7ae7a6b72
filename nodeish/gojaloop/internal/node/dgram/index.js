// The module dgram, which loads and does nothing more.
module.exports = require('../absent/index.js').lackNetwork({}, 'dgram', 'Socket createSocket');
