// Subresource Integrity, for a request's option integrity.
const { hash } = require('../crypto/index.js');

/** @param {string} digest in base64 or base64url */
const plain = (digest) => digest.replaceAll('-', '+').replaceAll('_', '/').replaceAll('=', '');

/**
 * Only the strongest algorithm that is listed counts, and a list with none that is known allows anything.
 * @param {Uint8Array} bytes
 * @param {string} metadata
 */
function matches(bytes, metadata) {
  const items = metadata.split(/\s+/);
  for (const algorithm of ['sha512', 'sha384', 'sha256']) {
    const listed = items.filter((item) => item.toLowerCase().startsWith(`${algorithm}-`));
    if (listed.length === 0) continue;
    const actual = plain(`${hash(algorithm, bytes, 'base64')}`);
    return listed.some((item) => plain(item.slice(algorithm.length + 1).split('?', 1)[0]) === actual);
  }
  return true;
}

module.exports = { matches };
