module.exports = require('./old.js').process;
