'use strict';
const { log } = console;
const deeper = () => deeper();
process.on('uncaughtException', (error) => log(error instanceof RangeError, error.message));
queueMicrotask(deeper);
Promise.resolve('job').then(log);
setImmediate(deeper);
setImmediate(log, 'immediate');
