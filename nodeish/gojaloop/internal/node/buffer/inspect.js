// How util.inspect shows a Buffer.
const { inspect } = require('../util/inspect.js');
const { keysBesideItems } = require('../util/slots.js');
const { decode } = require('./binding');

/**
 * @param {Uint8Array} bytes
 * @param {number} most how many bytes to show
 * @param {{ showHidden?: boolean }} [options]
 */
function describe(bytes, most, options) {
  const count = Math.min(Math.trunc(most), bytes.length);
  const left = bytes.length - count;
  let text = decode(bytes, 0, count, 'hex').replace(/..(?!$)/g, '$& ');
  if (left > 0) text += ` ... ${left} more byte${left > 1 ? 's' : ''}`;
  const keys = options ? keysBesideItems(bytes, options.showHidden) : [];
  if (keys.length > 0) {
    const extras = Object.fromEntries(keys.map((key) => [key, Reflect.get(bytes, key)]));
    text += `${bytes.length > 0 ? ', ' : ''}${inspect(extras, { ...options, breakLength: Infinity, compact: true }).slice(2, -2)}`;
  }
  return `<${bytes.constructor?.name || 'Buffer'} ${text}>`;
}

module.exports = { describe };
