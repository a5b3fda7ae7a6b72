'use strict';
const { log } = console;
process.on('exit', () => { throw new Error('from the listener'); });
try { process.exit(5); } catch (error) { log(error.message); }
throw new Error('fatal');
