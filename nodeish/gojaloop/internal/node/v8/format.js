// What the writer and the reader of V8's format for values share.
const version = 15;

const tags = {
  version: 0xff, padding: 0x00, undefined: 0x5f, null: 0x30, true: 0x54, false: 0x46, hole: 0x2d,
  int32: 0x49, uint32: 0x55, double: 0x4e, bigint: 0x5a, utf8: 0x53, latin1: 0x22, utf16: 0x63,
  reference: 0x5e, object: 0x6f, objectEnd: 0x7b, sparse: 0x61, sparseEnd: 0x40, dense: 0x41, denseEnd: 0x24,
  date: 0x44, trueObject: 0x79, falseObject: 0x78, numberObject: 0x6e, bigintObject: 0x7a, stringObject: 0x73,
  regExp: 0x52, map: 0x3b, mapEnd: 0x3a, set: 0x27, setEnd: 0x2c, arrayBuffer: 0x42, host: 0x5c,
  error: 0x72, message: 0x6d, stack: 0x73, cause: 0x63, errorEnd: 0x2e,
};

/** @type {Map<number, ErrorConstructor>} */
const errorTypes = new Map([[0x45, EvalError], [0x52, RangeError], [0x46, ReferenceError], [0x53, SyntaxError], [0x54, TypeError], [0x55, URIError]]);

/** The flags of a regular expression, from the lowest bit. */
const regExpFlags = [...'gimyusldv'];

/** Node writes a view as its index here and its bytes, without the rest of its buffer. */
const viewNames = ['Int8Array', 'Uint8Array', 'Uint8ClampedArray', 'Int16Array', 'Uint16Array', 'Int32Array', 'Uint32Array',
  'Float32Array', 'Float64Array', 'DataView', 'Buffer', 'BigInt64Array', 'BigUint64Array', 'Float16Array'];

module.exports = { version, tags, errorTypes, regExpFlags, viewNames };
