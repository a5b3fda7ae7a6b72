// The module dns, which has its constants and makes no query.
module.exports = Object.assign(require('./common.js').makeModule('dns'), { promises: require('./promises.js') });
