// The module stream/web. Each part loads at first use.
const { lazily } = require('../bootstrap/lazily.js');

module.exports = lazily({}, {
  ReadableStream: () => require('./readable.js').ReadableStream,
  ReadableStreamDefaultReader: () => require('./readers.js').ReadableStreamDefaultReader,
  ReadableStreamBYOBReader: () => require('./readers.js').ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest: () => require('./controllers.js').ReadableStreamBYOBRequest,
  ReadableByteStreamController: () => require('./controllers.js').ReadableByteStreamController,
  ReadableStreamDefaultController: () => require('./controllers.js').ReadableStreamDefaultController,
  TransformStream: () => require('./transform.js').TransformStream,
  TransformStreamDefaultController: () => require('./transform.js').TransformStreamDefaultController,
  WritableStream: () => require('./writable.js').WritableStream,
  WritableStreamDefaultWriter: () => require('./writable.js').WritableStreamDefaultWriter,
  WritableStreamDefaultController: () => require('./writable.js').WritableStreamDefaultController,
  ByteLengthQueuingStrategy: () => require('./strategies.js').ByteLengthQueuingStrategy,
  CountQueuingStrategy: () => require('./strategies.js').CountQueuingStrategy,
  TextEncoderStream: () => require('./text.js').TextEncoderStream,
  TextDecoderStream: () => require('./text.js').TextDecoderStream,
  CompressionStream: () => require('./compression.js').CompressionStream,
  DecompressionStream: () => require('./compression.js').DecompressionStream,
});
