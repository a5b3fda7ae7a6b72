/**
 * Gives the instances of each class its name as their toStringTag.
 * @template {Record<string, Function>} Classes
 * @param {Classes} classes
 * @param {string} [prefix] such as "Intl."
 */
function tagged(classes, prefix = '') {
  for (const [name, { prototype }] of Object.entries(classes)) Object.defineProperty(prototype, Symbol.toStringTag, { value: prefix + name, configurable: true });
  return classes;
}

module.exports = { tagged };
