// The Interface of module readline, whose question and completer take callbacks.
const { derive, ignore } = require('../stream/support.js');
const { BaseInterface, ask, question: promisedQuestion } = require('./interface.js');
const { state } = require('./lines.js');

/** @typedef {import('./types.js').Interface} Instance */
/** @typedef {import('./interface.js').Arguments} Arguments */

const Interface = /** @type {typeof BaseInterface} */ (derive(
  /** @type {(this: Instance, ...args: Arguments) => unknown} */
  function Interface(...args) {
    if (!(this instanceof Interface)) return Reflect.construct(Interface, args);
    Reflect.apply(BaseInterface, this, args);
    this[state].completerReturns = false;
    const { completer } = this;
    if (completer && completer.length !== 2) this.completer = (text, done) => done(null, Reflect.apply(completer, undefined, [text]));
    return undefined;
  },
  BaseInterface,
));

Interface.prototype.question = function question(query, options, callback) {
  const answer = typeof options === 'function' ? options : callback;
  ask(this, query, Object(options).signal, typeof answer === 'function' ? (line) => answer(line) : ignore);
};
Reflect.set(Interface.prototype.question, Symbol.for('nodejs.util.promisify.custom'), promisedQuestion);

/** @param {Arguments} args */
function createInterface(...args) { return new Interface(...args); }

module.exports = { Interface, createInterface };
