// The module domain, which loads and does nothing more.
module.exports = require('./index.js').lackOther({ active: null }, 'domain', 'Domain create createDomain');
