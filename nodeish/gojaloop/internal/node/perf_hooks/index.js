const binding = require('../process/binding');

module.exports = { performance: { timeOrigin: Date.now(), now: () => binding.nanoseconds() / 1e6 } };
