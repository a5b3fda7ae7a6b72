// The types of record, and the shapes in which scripts get them.

/** @typedef {import('./binding').Answer} Answer */
/** @typedef {Answer[2]} Fields */

/** @type {(...keys: string[]) => (fields: Fields) => object} */
const keyed = (...keys) => (fields) => Object.fromEntries(keys.map((key, i) => [key, fields[i]]));

/** @param {Fields} fields */
const sole = (fields) => fields[0];

/**
 * A type's number, its method without "resolve", and its shape.
 * @type {Record<string, { number: number, method: string, shape: (fields: Fields) => unknown }>}
 */
const types = {
  A: { number: 1, method: '4', shape: sole },
  AAAA: { number: 28, method: '6', shape: sole },
  ANY: { number: 255, method: 'Any', shape: sole },
  CAA: { number: 257, method: 'Caa', shape: ([critical, tag, value]) => ({ critical, type: 'CAA', [String(tag)]: value }) },
  CNAME: { number: 5, method: 'Cname', shape: sole },
  MX: { number: 15, method: 'Mx', shape: ([priority, exchange]) => ({ exchange, priority, type: 'MX' }) },
  NAPTR: { number: 35, method: 'Naptr', shape: keyed('order', 'preference', 'flags', 'service', 'regexp', 'replacement') },
  NS: { number: 2, method: 'Ns', shape: sole },
  PTR: { number: 12, method: 'Ptr', shape: sole },
  SOA: { number: 6, method: 'Soa', shape: keyed('nsname', 'hostmaster', 'serial', 'refresh', 'retry', 'expire', 'minttl') },
  SRV: { number: 33, method: 'Srv', shape: ([priority, weight, port, name]) => ({ name, port, priority, weight, type: 'SRV' }) },
  TLSA: { number: 52, method: 'Tlsa', shape: keyed('certUsage', 'selector', 'match', 'data') },
  TXT: { number: 16, method: 'Txt', shape: (fields) => fields },
};

/**
 * Returns the record as resolveAny gives it, in a list that is empty for an unknown type.
 * @param {Answer} answer
 */
function tagged([number, ttl, fields]) {
  const type = Object.keys(types).find((name) => types[name].number === number);
  if (type === undefined || type === 'ANY') return [];
  const value = types[type].shape(fields);
  if (type === 'A' || type === 'AAAA') return [{ address: value, ttl, type }];
  return [{ ...(type === 'TXT' ? { entries: value } : typeof value === 'object' ? value : { value }), type }];
}

/**
 * @param {string} type
 * @param {Answer[]} answers
 * @param {boolean} withTTL
 * @returns {unknown[]}
 */
function select(type, answers, withTTL) {
  if (type === 'ANY') return answers.flatMap(tagged);
  const { number, shape } = types[type];
  const hasTTL = withTTL && (type === 'A' || type === 'AAAA');
  return answers.filter(([found]) => found === number).map(([, ttl, fields]) => (hasTTL ? { address: fields[0], ttl } : shape(fields)));
}

module.exports = { types, select };
