// Node's certificate objects, and the check of a name against one.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { codedError } = require('../errors/index.js');
const { isIP } = require('../net/support.js');

/** @typedef {import('./types.js').Certificate} Certificate */

/**
 * @param {[string, string][]} pairs
 * @param {boolean} asLists whether a lone value is in a list too
 */
function group(pairs, asLists) {
  /** @type {import('./types.js').Names} */
  const names = Object.create(null);
  for (const [name, value] of pairs) names[name] = name in names || asLists ? [names[name] ?? [], value].flat() : value;
  return names;
}

/**
 * Describes the first certificate of a chain, or all of them.
 * @param {ArrayBuffer[]} chain
 * @param {boolean} detailed
 * @returns {Certificate}
 */
function describe([der, ...issuers], detailed) {
  if (der === undefined) return {};
  const raw = Buffer.from(der);
  const { selfIssued, ...fields } = JSON.parse(binding.describe(raw));
  Object.assign(fields, { subject: group(fields.subject, false), issuer: group(fields.issuer, false), raw });
  if (fields.infoAccess) fields.infoAccess = group(fields.infoAccess, true);
  if (fields.pubkey) fields.pubkey = Buffer.from(fields.pubkey, 'base64');
  if (detailed && issuers.length > 0) fields.issuerCertificate = describe(issuers, true);
  else if (detailed && selfIssued) fields.issuerCertificate = fields;
  return fields;
}

/**
 * Only ASCII changes its case: a Kelvin sign must not become a k.
 * @param {string} name
 */
const labelsOf = (name) => name.replace(/\.$/, '').replace(/[A-Z]/g, (letter) => letter.toLowerCase()).split('.');

/**
 * One star may stand for part of the first label, if two more follow.
 * @param {string} host
 * @param {string} pattern
 */
function covers(host, pattern) {
  const [labels, wanted] = [labelsOf(host), labelsOf(pattern)];
  if (labels.length !== wanted.length || wanted.includes('') || /[^!-~]/.test(pattern)) return false;
  if (wanted.some((label, i) => i > 0 && label !== labels[i])) return false;
  const [before, after, ...more] = wanted[0].split('*');
  if (after === undefined || wanted[0].includes('xn--')) return labels[0] === wanted[0];
  return more.length === 0 && wanted.length > 2 && labels[0].length >= before.length + after.length && labels[0].startsWith(before) && labels[0].endsWith(after);
}

/**
 * Gives all spellings of an address the same form.
 * @param {string} address
 */
const canonical = (address) => (isIP(address) === 6 ? new (require('../url/index.js').URL)(`http://[${address.replace(/%.*/, '')}]`).hostname.slice(1, -1) : address);

/**
 * Returns the alternative names of a kind. One in quotes is JSON, and may hold what looks like more names.
 * @param {string} text
 * @param {string} kind
 */
function alternatives(text, kind) {
  const entries = text.match(/(?:"(?:[^"\\]|\\.)*"|(?!, )[^])+(?:, |$)/g) ?? [];
  return entries.filter((entry) => entry.startsWith(kind)).map((entry) => {
    const value = entry.slice(kind.length).replace(/, $/, '');
    return value.startsWith('"') ? String(JSON.parse(value)) : value;
  });
}

/** @type {(host: string, certificate: Certificate) => string | undefined} */
function mismatch(host, { subject, subjectaltname = '' }) {
  if (isIP(host)) {
    const addresses = alternatives(subjectaltname, 'IP Address:').filter(isIP).map(canonical);
    return addresses.includes(canonical(host)) ? undefined : `IP: ${host} is not in the cert's list: ${addresses.join(', ')}`;
  }
  const names = alternatives(subjectaltname, 'DNS:');
  if (names.length > 0) return names.some((name) => covers(host, name)) ? undefined : `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`;
  if (!subject?.CN) return 'Cert does not contain a DNS name';
  return [subject.CN].flat().some((name) => covers(host, name)) ? undefined : `Host: ${host}. is not cert's CN: ${subject.CN}`;
}

/** @type {(hostname: unknown, cert: Certificate) => Error | undefined} */
function checkServerIdentity(hostname, cert) {
  const host = String(hostname).replace(/\.$/, '');
  const reason = mismatch(host, cert);
  if (reason === undefined) return undefined;
  return codedError(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', `Hostname/IP does not match certificate's altnames: ${reason}`, { reason, host, cert });
}

module.exports = { describe, checkServerIdentity };
