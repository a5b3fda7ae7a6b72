'use strict';
const { log } = console;
process.on('uncaughtException', () => process.exit(6));
process.on('exit', (code) => log('exit', code));
queueMicrotask(() => require('./lib/broken'));
queueMicrotask(() => log('never'));
