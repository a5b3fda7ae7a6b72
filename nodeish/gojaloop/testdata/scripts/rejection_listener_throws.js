'use strict';
const { log } = console;
process.on('uncaughtException', (error) => log('caught', error));
process.on('unhandledRejection', (reason) => { throw reason; });
process.on('rejectionHandled', (promise) => log('handled late', promise === reported));
const reported = Promise.reject('reported');
const dropped = Promise.reject('dropped');
setImmediate(() => [reported, dropped].forEach((promise) => promise.catch(log)));
