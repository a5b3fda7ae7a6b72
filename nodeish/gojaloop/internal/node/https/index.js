// The module https. Its classes load at first use.
const { lazily } = require('../bootstrap/lazily.js');

/** @type {(value: unknown) => boolean} */
const isURL = (value) => typeof value === 'string' || (Boolean(Object(value).href) && require('../url/files.js').isURL(value));

/** @param {unknown[]} args a URL, options and a callback, each if wanted */
function request(...args) {
  const url = isURL(args[0]) ? [args.shift()] : [];
  const [options, callback] = typeof args[0] === 'function' ? [undefined, args[0]] : args;
  return new (require('../http/client.js').ClientRequest)(...url, { ...Object(options), _defaultAgent: https.globalAgent }, callback);
}

/** @param {unknown[]} args */
function get(...args) {
  return request(...args).end();
}

/**
 * @param {import('./server.js').Options | Function} [options]
 * @param {Function} [listener]
 */
function createServer(options, listener) {
  return new (require('./server.js').Server)(options, listener);
}

/** @type {{ globalAgent: import('../http/client_types.js').Agent }} */
const https = lazily({ createServer, get, request }, {
  Agent: () => require('./agent.js').Agent,
  Server: () => require('./server.js').Server,
  globalAgent: () => new (require('./agent.js').Agent)({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }),
});

module.exports = https;
