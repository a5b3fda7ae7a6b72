// Symmetric ciphers.
const binding = require('./binding');
const { findEncoding } = require('../buffer/basics.js');
const { Buffer } = require('../buffer/buffer.js');
const { checkInteger, checkObject, checkString } = require('../errors/checks.js');
const { secretOf } = require('./keys.js');
const { LazyTransform } = require('./lazy_stream.js');
const { errors, nothing, failure, toBytes, toData, fieldsOf } = require('./support.js');

/** @typedef {{ name: string, family: string, mode: string, blockSize: number, ivLength: number, keyLength: number }} Info */

/** @type {Map<string, Info>} */
const ciphers = new Map();
/** @type {(info: Info, ...aliases: string[]) => void} */
const addCipher = (info, ...aliases) => {
  for (const name of [info.name, ...aliases]) ciphers.set(name, info);
};
for (const bits of [128, 192, 256]) {
  /** @type {(mode: string, blockSize: number, ivLength: number) => Info} */
  const aes = (mode, blockSize, ivLength) => ({ name: `aes-${bits}-${mode}`, family: 'aes', mode, blockSize, ivLength, keyLength: bits / 8 });
  addCipher(aes('cbc', 16, 16), `aes${bits}`);
  addCipher(aes('ecb', 16, 0));
  addCipher({ ...aes('gcm', 1, 12), name: `id-aes${bits}-gcm` }, `aes-${bits}-gcm`);
  for (const mode of ['ctr', 'cfb', 'ofb']) addCipher(aes(mode, 1, 16));
}
addCipher({ name: 'des-ede3-cbc', family: 'des', mode: 'cbc', blockSize: 8, ivLength: 8, keyLength: 24 }, 'des3');
addCipher({ name: 'chacha20-poly1305', family: 'chacha20', mode: 'stream', blockSize: 1, ivLength: 12, keyLength: 32 });

const getCiphers = () => [...ciphers.keys()].sort();

/** @type {(name: unknown, options?: unknown) => object | undefined} */
function getCipherInfo(name, options = {}) {
  if (typeof name === 'number') throw errors().notImplemented('crypto.getCipherInfo by number');
  if (typeof name !== 'string') throw errors().invalidType('nameOrNid', ['string', 'number'], name);
  checkObject(options, 'options');
  const info = ciphers.get(name.toLowerCase());
  if (!info) return undefined;
  const { keyLength = info.keyLength, ivLength = info.ivLength } = fieldsOf(options);
  checkInteger(keyLength, 'options.keyLength');
  checkInteger(ivLength, 'options.ivLength');
  if (keyLength !== info.keyLength || (ivLength !== info.ivLength && info.mode !== 'gcm')) return undefined;
  return { mode: info.mode, name: info.name, ...(info.mode !== 'stream' && { blockSize: info.blockSize }), ...(ivLength > 0 && { ivLength }), keyLength };
}

/** @param {string} operation */
const wrongState = (operation) => failure('ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${operation}`);
/** @param {number} size */
const wrongTagSize = (size) => failure('ERR_CRYPTO_INVALID_AUTH_TAG', `Invalid authentication tag length: ${size}`, TypeError);

/** @type {(info: Info, size: number) => boolean} */
const isTagSize = ({ mode }, size) => size <= 16 && (mode === 'gcm' ? size === 4 || size === 8 || size >= 12 : size > 0);

/** The state of one message. */
class Session {
  padded = true;
  isDone = false;
  hasData = false;
  /** @type {Uint8Array | undefined} */
  tag;
  /** @type {InstanceType<typeof import('../string_decoder/index.js').StringDecoder> | undefined} */
  #decoder;
  /** @type {string | undefined} */
  #encoding;

  /** @param {[algorithm: unknown, key: unknown, iv: unknown, options: unknown, decrypts: boolean]} args */
  constructor(...[algorithm, key, iv, options, decrypts]) {
    checkString(algorithm, 'cipher');
    const { encoding, authTagLength } = fieldsOf(options);
    const secret = secretOf(key, encoding);
    const nonce = iv === null ? nothing : toBytes(iv, 'iv');
    const info = ciphers.get(algorithm.toLowerCase());
    if (!info) throw failure('ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
    if (info.mode !== 'gcm' && nonce.length !== info.ivLength) throw failure('ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector', TypeError);
    if (secret.length !== info.keyLength) throw failure('ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length', RangeError);
    this.info = info;
    this.decrypts = decrypts;
    this.authenticates = info.mode === 'gcm' || info.family === 'chacha20';
    if (authTagLength !== undefined && authTagLength !== null) {
      if (typeof authTagLength !== 'number' || authTagLength >>> 0 !== authTagLength) throw errors().invalidValue('options.authTagLength', authTagLength);
      if (this.authenticates && !isTagSize(info, authTagLength)) throw wrongTagSize(authTagLength);
      this.tagSize = authTagLength;
    } else if (info.family === 'chacha20') {
      this.tagSize = 16;
    }
    this.crypter = binding.newCipher(info.family, info.mode, secret, nonce, decrypts);
  }

  /** @type {(data: unknown, encoding: unknown) => ArrayBuffer} */
  update(data, encoding) {
    const input = toData(data, encoding);
    if (this.isDone) throw new Error('Trying to add data in unsupported state');
    this.hasData = true;
    return binding.updateCipher(this.crypter, input, this.padded);
  }

  finish() {
    if (this.isDone) throw failure('ERR_CRYPTO_INVALID_STATE', 'Invalid state');
    this.isDone = true;
    const last = binding.finishCipher(this.crypter, this.padded);
    if (!this.authenticates) return last;
    if (!this.decrypts) this.tag = new Uint8Array(last, 0, this.tagSize);
    else if (!this.tag || !binding.equal(this.tag, new Uint8Array(last, 0, this.tag.length))) throw new Error('Unsupported state or unable to authenticate data');
    return new ArrayBuffer(0);
  }

  /** @type {(output: ArrayBuffer, encoding: unknown) => string | Uint8Array} */
  present(output, encoding) {
    const bytes = Buffer.from(output);
    if (!encoding || encoding === 'buffer') return bytes;
    this.#decoder ??= new (require('../string_decoder/index.js').StringDecoder)(`${encoding}`);
    this.#encoding ??= findEncoding(`${encoding}`);
    if (findEncoding(`${encoding}`) !== this.#encoding) throw errors().invalidValue('outputEncoding', encoding, `cannot be changed from '${this.#encoding}'`);
    return this.isDone ? this.#decoder.end(bytes) : this.#decoder.write(bytes);
  }
}

/** @type {(cipher: CipherBase) => Session} */
let sessionOf;

class CipherBase extends LazyTransform {
  #session;

  static { sessionOf = (cipher) => cipher.#session; }

  /**
   * @param {Session} session
   * @param {unknown} options
   */
  constructor(session, options) {
    super(options);
    this.#session = session;
  }

  /** @type {(data: unknown, inputEncoding?: unknown, outputEncoding?: unknown) => string | Uint8Array} */
  update(data, inputEncoding, outputEncoding) { return this.#session.present(this.#session.update(data, inputEncoding), outputEncoding); }

  /** @param {unknown} [outputEncoding] */
  final(outputEncoding) { return this.#session.present(this.#session.finish(), outputEncoding); }

  /** @param {unknown} [padded] */
  setAutoPadding(padded) {
    if (this.#session.isDone) throw wrongState('setAutoPadding');
    this.#session.padded = Boolean(padded);
    return this;
  }

  /**
   * @param {unknown} data
   * @param {unknown} [options]
   */
  setAAD(data, options) {
    const session = this.#session;
    const bytes = toBytes(data, 'aadbuf', fieldsOf(options).encoding);
    if (!session.authenticates || session.isDone || session.hasData) throw wrongState('setAAD');
    binding.authenticate(session.crypter, bytes);
    return this;
  }

  /** @type {(chunk: unknown, encoding: unknown, done: () => void) => void} */
  _transform(chunk, encoding, done) {
    this.push(Buffer.from(this.#session.update(chunk, encoding)));
    done();
  }

  /** @param {(error?: unknown) => void} done */
  _flush(done) {
    try {
      this.push(Buffer.from(this.#session.finish()));
    } catch (error) {
      done(error);
      return;
    }
    done();
  }
}

class Cipheriv extends CipherBase {
  /** @param {unknown[]} args */
  constructor(...[algorithm, key, iv, options]) { super(new Session(algorithm, key, iv, options, false), options); }

  getAuthTag() {
    const { tag } = sessionOf(this);
    if (!tag) throw wrongState('getAuthTag');
    return Buffer.from(tag);
  }
}

class Decipheriv extends CipherBase {
  /** @param {unknown[]} args */
  constructor(...[algorithm, key, iv, options]) { super(new Session(algorithm, key, iv, options, true), options); }

  /**
   * @param {unknown} tag
   * @param {unknown} [encoding]
   */
  setAuthTag(tag, encoding) {
    const session = sessionOf(this);
    const bytes = toBytes(tag, 'buffer', encoding);
    if (!session.authenticates || session.isDone || session.tag) throw wrongState('setAuthTag');
    if (!isTagSize(session.info, bytes.length) || bytes.length !== (session.tagSize ?? bytes.length)) throw wrongTagSize(bytes.length);
    if (session.tagSize === undefined && bytes.length < 16) {
      require('../buffer/deprecations.js').warnOnce('DEP0182', 'Using AES-GCM authentication tags of less than 128 bits without specifying the authTagLength option is deprecated.');
    }
    session.tag = new Uint8Array(bytes);
    return this;
  }
}

module.exports = { Cipheriv, Decipheriv, getCiphers, getCipherInfo };
