'use strict';
process.on('exit', (code) => {
  console.log(code);
  process.exitCode = undefined;
});
throw null;
