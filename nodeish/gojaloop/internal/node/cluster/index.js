// The module cluster, which has other members in a worker than in the primary.
module.exports = require('./role.js').share ? require('./member.js').cluster : require('./primary.js').cluster;
