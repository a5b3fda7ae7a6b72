// What is thrown for a rejection that nobody handles.
const { isProxy } = require('../util/types.js');

/**
 * Runs none of the script's code, which could throw in turn.
 * @param {unknown} reason
 */
function errorFor(reason) {
  const isPlain = typeof reason === 'object' && reason !== null && !isProxy(reason);
  if (isPlain && Object.hasOwn(reason, 'stack')) return reason;
  let shown = Object(reason) === reason ? '#<Object>' : String(reason);
  if (isPlain && Array.isArray(reason)) shown = '[object Array]';
  const error = new Error(
    'This error originated either by throwing inside of an async function without a catch block, or by rejecting ' +
    `a promise which was not handled with .catch(). The promise rejected with the reason "${shown}".`);
  return Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' });
}

module.exports = { errorFor };
