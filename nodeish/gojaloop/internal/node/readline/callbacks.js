// The Interface of module readline, whose question and completer take callbacks.
const { derive, ignore } = require('../stream/support.js');
const { BaseInterface, ask, question: promisedQuestion } = require('./interface.js');

/** @typedef {import('./types.js').Interface} Instance */
/** @typedef {import('./interface.js').Arguments} Arguments */

/**
 * @param {Instance} reader
 * @param {Function} completer one that returns its result
 */
function callBackFrom(reader, completer) {
  reader.completer = (text, done) => done(null, completer(text));
}

const Interface = /** @type {typeof BaseInterface} */ (derive(
  /** @type {(this: Instance, ...args: Arguments) => unknown} */
  function Interface(...args) {
    if (!(this instanceof Interface)) return Reflect.construct(Interface, args);
    Reflect.apply(BaseInterface, this, args);
    this._lineState.completerReturns = false;
    const { completer } = this;
    if (completer && completer.length !== 2) callBackFrom(this, completer);
    return undefined;
  },
  BaseInterface,
));

/**
 * @this {Instance}
 * @param {string} query
 * @param {unknown} options
 * @param {unknown} [callback]
 */
function question(query, options, callback) {
  const answer = typeof options === 'function' ? options : callback;
  ask(this, query, Object(options).signal, typeof answer === 'function' ? (line) => answer(line) : ignore);
}

Reflect.set(question, Symbol.for('nodejs.util.promisify.custom'), promisedQuestion);
Object.assign(Interface.prototype, { question });

/** @param {Arguments} args */
function createInterface(...args) { return new Interface(...args); }

module.exports = { Interface, createInterface };
