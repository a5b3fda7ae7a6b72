// The module trace_events, which loads and does nothing more.
module.exports = require('../errors/index.js').lack({}, 'trace_events', ['createTracing', 'getEnabledCategories']);
