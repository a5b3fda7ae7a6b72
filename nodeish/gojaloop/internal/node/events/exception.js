// DOMException.
const { invalidThis } = require('../errors/index.js');
const { asInterface } = require('./webidl.js');

// The name and the constant of each old code, from 1 on. Some codes have no name any more.
const codes = ('IndexSize:INDEX_SIZE :DOMSTRING_SIZE HierarchyRequest:HIERARCHY_REQUEST WrongDocument:WRONG_DOCUMENT ' +
  'InvalidCharacter:INVALID_CHARACTER :NO_DATA_ALLOWED NoModificationAllowed:NO_MODIFICATION_ALLOWED NotFound:NOT_FOUND ' +
  'NotSupported:NOT_SUPPORTED InUseAttribute:INUSE_ATTRIBUTE InvalidState:INVALID_STATE Syntax:SYNTAX ' +
  'InvalidModification:INVALID_MODIFICATION Namespace:NAMESPACE InvalidAccess:INVALID_ACCESS :VALIDATION TypeMismatch:TYPE_MISMATCH ' +
  'Security:SECURITY Network:NETWORK Abort:ABORT URLMismatch:URL_MISMATCH QuotaExceeded:QUOTA_EXCEEDED Timeout:TIMEOUT ' +
  'InvalidNodeType:INVALID_NODE_TYPE DataClone:DATA_CLONE').split(' ').map((pair) => pair.split(':'));

/** @type {WeakMap<object, { name: string, message: string }>} */
const states = new WeakMap();

/** @param {object} exception */
function stateOf(exception) {
  const state = states.get(exception);
  if (state === undefined) throw invalidThis('DOMException');
  return state;
}

class DOMException extends Error {
  /**
   * @param {unknown} [message]
   * @param {string | { name?: string, cause?: unknown }} [kind]
   */
  constructor(message = '', kind = 'Error') {
    const options = typeof kind === 'object' && kind !== null ? kind : { name: `${kind}` };
    super(undefined, options);
    states.set(this, { name: `${options.name}`, message: `${message}` });
    Error.captureStackTrace(this, new.target); // now that the heading is known
  }

  get name() { return stateOf(this).name; }
  get message() { return stateOf(this).message; }

  get code() {
    const { name } = stateOf(this);
    return codes.findIndex(([stem]) => stem !== '' && name === `${stem}Error`) + 1;
  }
}

asInterface(DOMException, Object.fromEntries(codes.map(([, constant], index) => [`${constant}_ERR`, index + 1])));
Object.defineProperty(DOMException.prototype, Symbol.for('gojaloop.clone'), {
  /** @this {DOMException} */
  value() { return Object.assign(new DOMException(this.message, this.name), { stack: this.stack }); },
});

module.exports = { DOMException };
