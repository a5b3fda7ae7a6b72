const binding = require('../old/binding').all();
module.exports = { performance: { timeOrigin: Date.now(), now: () => binding.nanoseconds() / 1e6 } };
