// The module dns/promises.
const { makeModule } = require('./common.js');
const { findAddresses, findNames } = require('./lookup.js');

/**
 * @template Result
 * @param {import('./lookup.js').Work<Result>} work
 */
const promised = (work) => new Promise((resolve, reject) => { work((error, result) => (error ? reject(error) : resolve(result))); });

/**
 * @param {unknown} hostname
 * @param {unknown} [options]
 */
function lookup(hostname, options) {
  return promised(findAddresses(hostname, options));
}

/**
 * @param {unknown} address
 * @param {unknown} port
 */
function lookupService(address, port) {
  if (arguments.length !== 2) throw require('../errors/index.js').missingArguments('address', 'port');
  return promised(findNames(address, port));
}

module.exports = { ...makeModule(promised), lookup, lookupService };
