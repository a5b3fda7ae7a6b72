// The defaults that scripts may change, and the authorities that are trusted when a context names none.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkArray, checkString } = require('../errors/checks.js');
const errors = require('../errors/index.js');
const process = require('../process/index.js');

/** This becomes the module tls, so that an assignment to one of these is seen. */
const settings = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  DEFAULT_CIPHERS: require('./suites.js').usualCiphers,
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: 'TLSv1.2',
  DEFAULT_MAX_VERSION: 'TLSv1.3',
};

/** @type {Partial<Record<'replaced' | 'extra' | 'system', readonly string[]>>} */
const lists = {};

/** @type {(name: string) => string | undefined} */
const variable = (name) => Reflect.get(process.env, name);

/** @param {string} text */
const certificatesIn = (text) => Object.freeze(text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? []);

/** @type {(value: unknown, name: string) => string} */
function textOf(value, name) {
  if (typeof value === 'string') return value;
  if (!ArrayBuffer.isView(value)) throw errors.invalidType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString();
}

function readExtra() {
  const path = variable('NODE_EXTRA_CA_CERTS');
  try {
    return path ? String(Object(require('../fs/index.js')).readFileSync(path)) : '';
  } catch (error) {
    process.emitWarning(`Ignoring extra certs from \`${path}\`, load failed: ${Object(error).message}`);
    return '';
  }
}

const extra = () => lists.extra ??= certificatesIn(readExtra());

function system() {
  lists.system ??= certificatesIn(binding.systemCertificates());
  if (lists.system.length === 0) throw errors.notImplemented("Listing this system's root certificates");
  return lists.system;
}

/** Returns what a context without the option ca trusts. */
const usualTrust = () => ({ certificates: lists.replaced ?? extra(), withSystem: !lists.replaced });

/** @param {unknown} [type] */
function getCACertificates(type = 'default') {
  checkString(type, 'type');
  if (type === 'default') return lists.replaced ?? (extra().length > 0 ? Object.freeze([...system(), ...extra()]) : system());
  if (type === 'extra') return extra();
  if (type === 'system' || type === 'bundled') return system();
  throw errors.invalidValue('type', type);
}

/** @param {unknown} certs */
function setDefaultCACertificates(certs) {
  checkArray(certs, 'certs');
  const found = certificatesIn(certs.map((each, i) => textOf(each, `certs[${i}]`)).join('\n'));
  if (certs.length > 0 && found.length === 0) throw errors.codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'No valid certificates found in the provided array');
  lists.replaced = Object.freeze([...new Set(found)]);
}

let warned = false;

function rejectsByDefault() {
  if (variable('NODE_TLS_REJECT_UNAUTHORIZED') !== '0') return true;
  if (!warned) process.emitWarning('NODE_TLS_REJECT_UNAUTHORIZED is 0, so TLS connections accept any certificate and are not secure.');
  warned = true;
  return false;
}

module.exports = { settings, textOf, usualTrust, getCACertificates, setDefaultCACertificates, rejectsByDefault };
