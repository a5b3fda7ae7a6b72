// SecureContext. An option that limits what is accepted is honoured or refused, never passed over.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkInteger, checkObject, checkString, checkView } = require('../errors/checks.js');
const { codedError, invalidValue, lack, notImplemented } = require('../errors/index.js');
const { settings, textOf, usualTrust } = require('./settings.js');
const { chooseCurves, chooseSuites, usualCiphers } = require('./suites.js');

/** @typedef {import('./types.js').ContextOptions} Options */

/** By their number on the wire, less that of the first. */
const versions = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const firstVersion = 0x301;
const newest = 3;
/** SSL_OP_NO_TLSv1 and its like, for each of the versions. */
const versionBans = [0x4000000, 0x10000000, 0x8000000, 0x20000000];
/**
 * The other bits of secureOptions that we take. They ask for what Go does anyway (no SSL, compression, tickets or
 * renegotiation), or they only loosen (SSL_OP_ALL, the legacy ones), or they set an order, which is Go's to choose.
 */
const harmlessOptions = 0x80000bff | 0x2000000 | 0x20000 | 0x4000 | 0x10000 | 0x40000000 | 0x40000 | 0x400000 | 0x200000;
const usualSuites = chooseSuites(usualCiphers);
const lackingOptions = /** @type {const} */ (['pfx', 'crl', 'sigalgs', 'clientCertEngine', 'privateKeyEngine', 'privateKeyIdentifier', 'pskCallback']);

/** @type {WeakMap<object, import('./binding').Context>} */
const natives = new WeakMap();

/** @type {(value: unknown) => unknown[]} */
const listOf = (value) => (Array.isArray(value) ? value : value ? [value] : []);
/** @type {(value: unknown) => boolean} */
const isGiven = (value) => value !== undefined && value !== null;
/** @param {number[]} ids */
const pairs = (ids) => Uint8Array.from(ids.flatMap((id) => [id >> 8, id & 255]));

/** @type {(name: unknown, which: string) => number} */
function versionOf(name, which) {
  const version = versions.findIndex((each) => each === name);
  if (version < 0) throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', `${JSON.stringify(name)} is not a valid ${which} TLS protocol version`);
  return version;
}

/** @param {Options} options */
function versionRange({ minVersion, maxVersion, secureProtocol: method }) {
  if (method && isGiven(minVersion ?? maxVersion)) {
    throw codedError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT',
      `TLS protocol version ${JSON.stringify(minVersion ?? maxVersion)} conflicts with secureProtocol ${JSON.stringify(method)}`);
  }
  const least = versionOf(minVersion ?? settings.DEFAULT_MIN_VERSION, 'minimum');
  const most = versionOf(maxVersion ?? settings.DEFAULT_MAX_VERSION, 'maximum');
  if (!method) return [least, most];
  const family = /^(\w+?)(_client|_server)?_method$/.exec(String(method))?.[1] ?? '';
  const only = ['TLSv1', 'TLSv1_1', 'TLSv1_2'].indexOf(family);
  if (only >= 0) return [only, only];
  if (family === 'TLS') return [0, newest];
  if (family === 'SSLv23') return [least, newest - 1];
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD', /^SSLv[23]$/.test(family) ? `${family} methods disabled` : `Unknown method: ${method}`);
}

/** @param {Options} options */
function newContext(options) {
  let [least, most] = versionRange(options);
  const flags = options.secureOptions || 0;
  checkInteger(flags, 'options.secureOptions', -(2 ** 31), 2 ** 32 - 1);
  if (versionBans.reduce((rest, ban) => rest & ~ban, flags & ~harmlessOptions) !== 0) throw notImplemented(`The value ${flags} of the option secureOptions`);
  while (least <= newest && flags & versionBans[least]) least++;
  const gap = versionBans.findIndex((ban, version) => version > least && flags & ban);
  if (gap >= 0) most = Math.min(most, gap - 1);

  const { ciphers, ecdhCurve = settings.DEFAULT_ECDH_CURVE } = options;
  if (isGiven(ciphers)) checkString(ciphers, 'options.ciphers');
  checkString(ecdhCurve, 'options.ecdhCurve');
  const text = String(ciphers || settings.DEFAULT_CIPHERS);
  const { ids, limitsNewest } = text === usualCiphers ? usualSuites : chooseSuites(text);
  if (limitsNewest && most === newest) throw notImplemented('Leaving out cipher suites of TLS 1.3');
  if (ids.length === 0) least = Math.max(least, newest);
  return binding.newContext(firstVersion + least, firstVersion + most, pairs(ids), pairs(chooseCurves(ecdhCurve)));
}

/**
 * Returns a key as PKCS #8.
 * @param {unknown} given
 * @param {unknown} usualPassphrase
 * @returns {Uint8Array}
 */
function readKey(given, usualPassphrase) {
  const { pem = given, passphrase = usualPassphrase } = Object(given);
  const key = textOf(pem, 'options.key');
  if (isGiven(passphrase)) checkString(passphrase, 'options.passphrase');
  return Object(require('../crypto/keys.js').createPrivateKey({ key, passphrase: passphrase ?? '' })).export({ type: 'pkcs8', format: 'der' });
}

/** @param {Options} options */
function build(options) {
  for (const name of lackingOptions) {
    if (options[name] && listOf(options[name]).length > 0) throw notImplemented(`The TLS option ${name}`);
  }
  const { ca, ticketKeys, sessionTimeout } = options;
  // No session is ever resumed, so these have nothing to act on.
  if (isGiven(sessionTimeout)) checkInteger(sessionTimeout, 'options.sessionTimeout', 0, 2 ** 31 - 1);
  if (isGiven(ticketKeys)) {
    checkView(ticketKeys, 'options.ticketKeys');
    if (ticketKeys.byteLength !== 48) throw invalidValue('options.ticketKeys', ticketKeys.byteLength, 'must be exactly 48 bytes');
  }

  const native = newContext(options);
  const { certificates, withSystem } = ca ? { certificates: listOf(ca).map((each) => textOf(each, 'options.ca')), withSystem: false } : usualTrust();
  if (!withSystem || certificates.length > 0) binding.trust(native, certificates.join('\n'), withSystem, Boolean(options.allowPartialTrustChain), Boolean(ca));

  const chains = listOf(options.cert).map((each) => textOf(each, 'options.cert'));
  const keys = listOf(options.key).map((each) => readKey(each, options.passphrase));
  const paired = chains.filter((chain) => binding.addIdentity(native, chain, ...keys));
  if (paired.length < Math.min(chains.length, keys.length)) {
    throw codedError(Error, 'ERR_OSSL_X509_KEY_VALUES_MISMATCH', 'error:05800074:x509 certificate routines::key values mismatch');
  }
  return native;
}

class SecureContext {
  /** @param {Options | null} [options] */
  constructor(options) {
    if (options) checkObject(options, 'options');
    this.context = lack({}, 'secureContext.context', ['addCACert', 'addCRL', 'setCert', 'setKey', 'setOptions']);
    const native = build(options || {});
    natives.set(this, native).set(this.context, native);
  }
}

/** @param {unknown} context a SecureContext, or its member context */
const nativeOf = (context) => natives.get(Object(context));

/**
 * Returns names in the wire format of ALPN.
 * @param {unknown} protocols
 * @returns {Uint8Array | undefined}
 */
function encodeProtocols(protocols) {
  if (ArrayBuffer.isView(protocols)) return Buffer.from(new Uint8Array(protocols.buffer, protocols.byteOffset, protocols.byteLength));
  if (!Array.isArray(protocols)) return undefined;
  return Buffer.concat(protocols.flatMap((name, i) => {
    const bytes = Buffer.from(name);
    if (bytes.length <= 255) return [Uint8Array.of(bytes.length), bytes];
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `The byte length of the protocol at index ${i} exceeds the maximum length. It must be <= 255. Received ${bytes.length}`);
  }));
}

module.exports = { SecureContext, nativeOf, encodeProtocols, versions, firstVersion };
