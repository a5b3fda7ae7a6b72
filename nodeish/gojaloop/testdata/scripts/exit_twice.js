'use strict';
// A listener's throw undoes process.exit, so the loop runs dry and announces the end again.
process.on('uncaughtException', (error) => console.log(error.message));
process.on('exit', (code) => { throw new Error(`exit ${code}`); });
process.exit(3);
