module.exports = { Buffer: require('./old.js') };
