module.exports = require('./index.js').strict;
