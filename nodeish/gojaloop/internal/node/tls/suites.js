// The cipher suites and curves that Go has, and OpenSSL's language for choosing among them.
const { codedError, notImplemented } = require('../errors/index.js');

/** @typedef {{ id: number, name: string, standardName: string, version: string, tags: string[] }} Suite */

/** @type {(id: number, name: string) => Suite} */
function olderSuite(id, name) {
  const [, signer, bits, mode, hash] = /** @type {string[]} */ (/^(?:ECDHE-(\w+)-)?(?:AES(\d+)|CHACHA20)-(GCM|POLY1305)?-?(\w*)$/.exec(name));
  const cipher = bits ? `AES_${bits}_${mode ?? 'CBC'}_${hash}` : 'CHACHA20_POLY1305_SHA256';
  const version = hash !== 'SHA' ? 'TLSv1.2' : signer ? 'TLSv1.0' : 'SSLv3';
  const tags = ['ALL', 'DEFAULT', 'HIGH', version, ...signer ? ['ECDHE', 'EECDH', 'ECDH', 'kECDHE', 'kEECDH'] : ['RSA', 'kRSA']];
  tags.push(...signer === 'ECDSA' ? ['ECDSA', 'aECDSA'] : ['aRSA'], ...bits ? ['AES', `AES${bits}`] : ['CHACHA20']);
  if (mode === 'GCM') tags.push('AESGCM');
  if (!mode) tags.push('CBC', hash, ...hash === 'SHA' ? ['SHA1'] : []);
  if (version === 'TLSv1.0') tags.push('TLSv1');
  return { id, name, standardName: `TLS_${signer ? `ECDHE_${signer}` : 'RSA'}_WITH_${cipher}`, version, tags };
}

const older = Object.entries({
  'ECDHE-RSA-AES128-GCM-SHA256': 0xc02f, 'ECDHE-ECDSA-AES128-GCM-SHA256': 0xc02b,
  'ECDHE-RSA-AES256-GCM-SHA384': 0xc030, 'ECDHE-ECDSA-AES256-GCM-SHA384': 0xc02c,
  'ECDHE-RSA-CHACHA20-POLY1305': 0xcca8, 'ECDHE-ECDSA-CHACHA20-POLY1305': 0xcca9,
  'ECDHE-RSA-AES128-SHA': 0xc013, 'ECDHE-ECDSA-AES128-SHA': 0xc009, 'ECDHE-RSA-AES256-SHA': 0xc014, 'ECDHE-ECDSA-AES256-SHA': 0xc00a,
  'ECDHE-RSA-AES128-SHA256': 0xc027, 'ECDHE-ECDSA-AES128-SHA256': 0xc023,
  'AES128-GCM-SHA256': 0x9c, 'AES256-GCM-SHA384': 0x9d, 'AES128-SHA256': 0x3c, 'AES128-SHA': 0x2f, 'AES256-SHA': 0x35,
}).map(([name, id]) => olderSuite(id, name));

/** @type {Suite[]} */
const newest = ['TLS_AES_128_GCM_SHA256', 'TLS_AES_256_GCM_SHA384', 'TLS_CHACHA20_POLY1305_SHA256']
  .map((name, i) => ({ id: 0x1301 + i, name, standardName: name, version: 'TLSv1.3', tags: [] }));

const suites = [...newest, ...older];

/** Go's default leaves out RSA key exchange, and CBC with SHA-256. */
const usualCiphers = suites.slice(0, 13).map(({ name }) => name).join(':');

/** OpenSSL's words for kinds of suites that Go has none of. */
const absentKinds = new RegExp('^([ak]?(NULL|DH[Edr]?|EDH|DSS|SRP|(RSA|ECDHE|DHE)?PSK|KRB5|GOST\\w*)|eNULL|ADH|AECDH|[ak]ECDH[er]?|EXP(ORT)?\\d*|LOW|MEDIUM|' +
  '3?DES|RC[24]|MD5|IDEA|SEED|(CAMELLIA|ARIA)\\w*|AESCCM8?|SSLv2|SHA384|COMPLEMENTOF(ALL|DEFAULT)|\\w+(-\\w+)+)$');

/**
 * @param {string} rule such as "ECDHE+AESGCM"
 * @param {boolean} excludes
 */
function matching(rule, excludes) {
  return rule.split('+').reduce((list, word) => {
    const has = (/** @type {Suite} */ suite) => suite.name === word || suite.tags.includes(word);
    // To pass over a word that we do not know might leave in what it was to take out.
    if (excludes && !older.some(has) && !absentKinds.test(word)) throw notImplemented(`Excluding ${word} in the option ciphers`);
    return list.filter(has);
  }, older);
}

/**
 * Returns the suites that the text allows before TLS 1.3, and whether it leaves out some of those of TLS 1.3.
 * @param {string} text
 */
function chooseSuites(text) {
  const rules = text.replaceAll('@', ':@').split(/[:, ]+/).filter(Boolean);
  const forNewest = rules.filter((rule) => /^!?TLS_/.test(rule));
  const forOlder = rules.filter((rule) => !forNewest.includes(rule));
  /** @type {Set<Suite>[]} */
  const [chosen, banned] = [new Set(), new Set()];
  for (const rule of forOlder) {
    if (rule[0] === '@') {
      if (!/^@(STRENGTH|SECLEVEL=[012])$/.test(rule)) throw notImplemented(`${rule} in the option ciphers`);
    } else if (rule[0] === '!' || rule[0] === '-') {
      for (const suite of matching(rule.slice(1), true)) {
        chosen.delete(suite);
        if (rule[0] === '!') banned.add(suite);
      }
    } else if (rule[0] !== '+') { // which only reorders
      for (const suite of matching(rule, false)) if (!banned.has(suite)) chosen.add(suite);
    }
  }
  const named = newest.filter(({ name }) => forNewest.includes(name) && !forNewest.includes(`!${name}`));
  if (chosen.size === 0 && (forOlder.length > 0 || named.length === 0)) {
    throw codedError(Error, 'ERR_SSL_NO_CIPHER_MATCH', 'error:0A0000B9:SSL routines::no cipher match', { library: 'SSL routines', reason: 'no cipher match' });
  }
  return { ids: [...chosen].map(({ id }) => id), limitsNewest: forNewest.length > 0 && named.length < newest.length };
}

const curves = [
  { id: 23, names: ['prime256v1', 'P-256', 'secp256r1'], size: 256 },
  { id: 24, names: ['secp384r1', 'P-384'], size: 384 },
  { id: 25, names: ['secp521r1', 'P-521'], size: 521 },
  { id: 29, names: ['X25519', 'x25519'], size: 253 },
  { id: 4588, names: ['X25519MLKEM768'], size: 0 },
];

/**
 * Curves that Go lacks are left out, which allows no more than was asked for.
 * @param {string} text
 */
function chooseCurves(text) {
  if (text === 'auto') return [];
  const wanted = text.split(':');
  const ids = curves.filter(({ names }) => names.some((name) => wanted.includes(name))).map(({ id }) => id);
  if (ids.length === 0) throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Failed to set ECDH curve');
  return ids;
}

module.exports = { suites, curves, usualCiphers, chooseSuites, chooseCurves };
