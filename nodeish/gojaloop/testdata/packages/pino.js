'use strict';
const { readFileSync } = require('node:fs');
const pino = require('pino');

const options = { base: { app: 'shop' }, timestamp: false, redact: ['user.password', 'err.stack'] };
const log = pino(options);
const cycle = { big: 1n };
cycle.self = cycle;
log.info({ user: { name: 'Zoë', password: 'secret' } }, 'hello %s %j', 'world', [1]);
log.debug('below the level');
log.child({ request: 7 }).warn(cycle);
log.error(new RangeError('too far', { cause: new Error('no road') }));

const file = pino.destination({ dest: 'logs/app.log', mkdir: true, sync: false });
pino(options, file).info('to a file');
file.on('close', () => log.info(readFileSync('logs/app.log', 'utf8'))).end();
