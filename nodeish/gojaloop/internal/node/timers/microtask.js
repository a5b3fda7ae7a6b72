module.exports = { queueMicrotask: require('./old.js').queueMicrotask };
