// What Error.prepareStackTrace gets. goja's frames know neither their receiver nor their function,
// so each answers as one of a plain call in strict mode does.

class CallSite {
  #place;

  /** @param {import('./binding').Place} place */
  constructor(place) { this.#place = place; }

  getFunctionName() { return this.#place[0] || null; }
  getFileName() { return this.#place[1] || null; }
  getScriptNameOrSourceURL() { return this.getFileName(); }
  getLineNumber() { return this.#place[2] || null; }
  getColumnNumber() { return this.#place[3] || null; }
  toString() { return this.#place[4]; }
  isEval() { return this.#place[1] === '<eval>'; }
  getThis() { return undefined; }
  getFunction() { return undefined; }
  getEvalOrigin() { return undefined; }
  getTypeName() { return null; }
  getMethodName() { return null; }
  getPromiseIndex() { return null; }
  isToplevel() { return true; }
  isNative() { return false; }
  isConstructor() { return false; }
  isAsync() { return false; }
  isPromiseAll() { return false; }
}

/** @param {import('./binding').Place[]} places */
const toCallSites = (places) => places.map((place) => new CallSite(place));

module.exports = { toCallSites };
