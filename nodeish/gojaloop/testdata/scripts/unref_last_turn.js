'use strict';
const { log } = console;
setImmediate(() => {
  setTimeout(log, 1, 'overdue when the turn ends').unref();
  require('./lib/stall')(4);
});
