module.exports = require('./old.js').timers;
module.exports.promises = require('./promises.js');
