module.exports = { console: require('./index.js') };
