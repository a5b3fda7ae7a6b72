// The global crypto.
const { asInterface } = require('../events/webidl.js');
const { getRandomValues, randomUUID } = require('./random.js');
const { errors } = require('./support.js');

class Crypto {
  constructor() { throw errors().illegalConstructor(); }

  get subtle() { return require('./subtle.js').subtle; }

  /** @param {unknown} array */
  getRandomValues(array) { return getRandomValues(array); }

  randomUUID() { return randomUUID(); }
}

asInterface(Crypto);

/** @type {Crypto} */
const crypto = Object.create(Crypto.prototype);

module.exports = { Crypto, crypto };
