// The module child_process, which loads and does nothing more.
module.exports = require('../absent/index.js').lackChildProcesses({}, 'child_process', 'ChildProcess exec execFile execFileSync execSync fork spawn spawnSync');
