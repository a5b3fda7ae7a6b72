'use strict';
const { log } = console;
setTimeout(log, 1, 'never').unref();
setImmediate(log, 'never').unref();
require('./lib/stall')(4);
process.on('exit', (code) => log('exit', code, process.exitCode));
