'use strict';
const { log } = console;
(function round(n) {
  setTimeout(() => {
    log('timer', n);
    if (n < 3) round(n + 1);
    setImmediate(log, 'immediate', n);
  });
})(0);
