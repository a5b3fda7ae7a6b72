'use strict';
const { once } = require('node:events');
const { readFileSync } = require('node:fs');
const { text } = require('node:stream/consumers');
const { createLogger, format, transports } = require('winston');
const { serving } = require('./lib/loopback');

const file = new transports.File({ filename: 'logs/app.log', level: 'warn' });
const log = createLogger({
  defaultMeta: { app: 'shop' },
  format: format.combine(format.errors(), format.splat(), format.json()),
  transports: [new transports.Console({ format: format.simple() }), file],
});
log.info('hello %s %j', 'Zoë', [1]);
log.debug('below the level');
log.child({ request: 7 }).warn('slow', { big: 1n });
log.error(new RangeError('too far'));

serving((_req, res) => res.end(), async (_origin, server) => {
  await once(file.end(), 'finish');
  console.log(readFileSync('logs/app.log', 'utf8'));

  const remote = new transports.Http({ host: '127.0.0.1', port: server.address().port, path: '/logs' });
  const received = new Promise((resolve) => server.prependListener('request', (req) => resolve(text(req))));
  createLogger({ transports: [remote] }).info('over HTTP');
  await once(remote, 'logged');
  console.log(await received);
});
