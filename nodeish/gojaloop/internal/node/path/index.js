// The module path, for the system that the process runs on.
module.exports = require('./binding').isWindows() ? require('./win32.js') : require('./posix.js');
