'use strict';
process.env.DEBUG = 'app:*,-app:quiet';
process.env.DEBUG_HIDE_DATE = 'true';
const debug = require('debug');

debug.log = console.log;
debug('app').extend('db')('found %o in %d tries', { rows: new Set([1]) }, 2);
debug('app:quiet')('left out');
console.log(debug.disable(), process.env.DEBUG);
