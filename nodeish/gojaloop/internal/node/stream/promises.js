// The module stream/promises.
const { checkBoolean } = require('../errors/checks.js');
const { isIterable, isNodeStream, webStatusOf } = require('./status.js');

/**
 * @param {unknown} stream
 * @param {import('./finished.js').Options & { cleanup?: boolean }} [options]
 * @returns {Promise<void>}
 */
function finished(stream, options) {
  if (options?.cleanup) checkBoolean(options.cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const stop = require('./finished.js').finished(stream, options, (error) => {
      if (options?.cleanup) stop();
      if (error) reject(error);
      else resolve();
    });
  });
}

/**
 * @param {unknown[]} stages which options may follow
 * @returns {Promise<unknown>}
 */
function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const hasOptions = typeof last === 'object' && last !== null && !isNodeStream(last) && !isIterable(last) && !webStatusOf(last);
    if (hasOptions) stages.pop();
    require('./pipeline.js').connect(stages, hasOptions ? last : {}, (error, value) => (error ? reject(error) : resolve(value)));
  });
}

module.exports = { finished, pipeline };
