// stream.addAbortSignal.
const { addAbortListener } = require('../events/sources.js');
const { checkStream, finished } = require('./finished.js');
const { isNodeStream, webStatusOf } = require('./status.js');
const { abortError, errors } = require('./support.js');

/**
 * @template Stream
 * @param {import('./types.js').Signal} signal
 * @param {Stream} stream
 */
function addAbortSignal(signal, stream) {
  if (typeof signal !== 'object' || signal === null || !('aborted' in signal)) throw errors().invalidType('signal', 'AbortSignal', signal);
  checkStream(stream);
  const abort = () => {
    if (isNodeStream(stream)) stream.destroy?.(abortError(signal));
    else webStatusOf(stream)?.fail?.(abortError(signal));
  };
  if (signal.aborted) abort();
  else finished(stream, addAbortListener(signal, abort)[Symbol.dispose]);
  return stream;
}

module.exports = { addAbortSignal };
