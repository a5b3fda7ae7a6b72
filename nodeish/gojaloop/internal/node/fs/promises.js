module.exports = require('./index.js').promises;
