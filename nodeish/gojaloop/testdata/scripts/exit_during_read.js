'use strict';
const { readFile } = require('fs');
const stall = require('./lib/stall');
const never = () => console.log('never');
process.on('exit', () => readFile(__filename, never));
readFile(__filename, never);
stall(3);
setImmediate(() => process.exit(4));
