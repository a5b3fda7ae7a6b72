// The module child_process.
const { ChildProcess, spawn } = require('./child.js');
const { exec, execFile } = require('./exec.js');
const { fork } = require('./fork.js');
const { execFileSync, execSync, spawnSync } = require('./sync.js');

module.exports = { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
