// The module domain, which loads and does nothing more.
module.exports = require('../errors/index.js').lack({ active: null }, 'domain', ['Domain', 'create', 'createDomain']);
