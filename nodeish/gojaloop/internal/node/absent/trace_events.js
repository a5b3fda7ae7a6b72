// The module trace_events, which loads and does nothing more.
module.exports = require('./index.js').lackOther({}, 'trace_events', 'createTracing getEnabledCategories');
