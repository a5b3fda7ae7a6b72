// The module dns/promises, which has its constants and makes no query.
module.exports = require('./common.js').makeModule('dns.promises');
