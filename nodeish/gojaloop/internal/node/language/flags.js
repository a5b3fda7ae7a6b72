// The flags d and v of the constructor RegExp.
const { translateSets } = require('./binding');

/**
 * @param {string | RegExp | undefined} pattern
 * @param {string} flags has d or v
 * @param {Function} kind the class of the result
 * @returns {RegExp}
 */
function withNewFlags(pattern, flags, kind) {
  if (/d.*d|[uv].*[uv]/.test(flags)) throw new SyntaxError(`Invalid flags supplied to RegExp constructor '${flags}'`);
  const source = pattern instanceof RegExp ? pattern.source : `${pattern === undefined ? '' : pattern}`;
  if (!flags.includes('v')) return require('../module/indices.js').withIndices(new RegExp(source, flags.replace('d', '')));
  const [translated, refusal] = translateSets(source, flags);
  if (refusal) throw new SyntaxError(refusal);
  return Reflect.construct(RegExp, [translated, flags.replace('v', 'u')], kind);
}

module.exports = { withNewFlags };
