// stream.compose: a pipeline that is written at its head and read at its tail.
const { Duplex } = require('./duplex.js');
const { duplexFrom, forwardReads, forwardWrites } = require('./duplex_from.js');
const { finished } = require('./finished.js');
const { connect } = require('./pipeline.js');
const { isNodeStream, isReadable, isWritable, tearDown, webStatusOf } = require('./status.js');
const { abortError, errors, ignore } = require('./support.js');

/** @typedef {import('./types.js').Duplex} Instance */

/** @param {unknown} stage */
const isWeb = (stage) => webStatusOf(stage) !== undefined;
/** @param {unknown} stage */
const gives = (stage) => Boolean(isReadable(stage)) || webStatusOf(stage)?.kind === 'transform';
/** @param {unknown} stage */
const takes = (stage) => Boolean(isWritable(stage)) || webStatusOf(stage)?.kind === 'transform';

/**
 * @param {Instance} duplex
 * @param {unknown} head
 * @param {unknown} tail whose end the duplex's 'finish' waits for
 */
function writeTo(duplex, head, tail) {
  /** @type {import('./types.js').Callback} */
  let onFinished = ignore;
  let end;
  if (isNodeStream(head)) {
    forwardWrites(duplex, head);
    end = () => { head.end?.(); };
  } else {
    const writer = (Object(head).writable ?? head).getWriter();
    duplex._write = (chunk, _, done) => writer.ready.then(() => {
      writer.write(chunk).catch(ignore); // the pipeline reports it
      done();
    }, done);
    end = () => { writer.close().catch(ignore); };
  }
  duplex._final = (done) => {
    onFinished = done;
    end();
  };
  finished(isWeb(tail) ? Object(tail).readable ?? tail : tail, () => onFinished());
}

/**
 * @param {Instance} duplex
 * @param {unknown} tail
 */
function readFrom(duplex, tail) {
  if (isNodeStream(tail)) return forwardReads(duplex, tail);
  const reader = (Object(tail).readable ?? tail).getReader();
  duplex._read = () => reader.read().then(
    (/** @type {IteratorResult<unknown>} */ { done, value }) => duplex.push(done ? null : value),
    (/** @type {unknown} */ error) => duplex.destroy(error),
  );
  return undefined;
}

/**
 * @param {unknown[]} given
 * @returns {Instance}
 */
function compose(...given) {
  if (given.length === 0) throw errors().missingArguments('streams');
  if (given.length === 1) return duplexFrom(given[0], 'body');
  const last = given.length - 1;
  const stages = given.map((stage, i) => (typeof stage === 'function' && (i === 0 || i === last) ? duplexFrom(stage, 'body') : stage));
  stages.forEach((stage, i) => {
    if (!isNodeStream(stage) && !isWeb(stage)) return;
    if (i < last && !gives(stage)) throw errors().invalidValue(`streams[${i}]`, given[i], 'must be readable');
    if (i > 0 && !takes(stage)) throw errors().invalidValue(`streams[${i}]`, given[i], 'must be writable');
  });

  let running = true;
  /** @type {import('./types.js').Callback | undefined} */
  let onStopped;
  const [head] = stages;
  const tail = connect(stages, {}, (error) => {
    running = false;
    if (onStopped) onStopped(error);
    else if (error || (!readable && !writable)) duplex.destroy(error);
  });
  const [writable, readable] = [takes(head), gives(tail)];
  const duplex = new Duplex({ readable, writable, writableObjectMode: Object(head).writableObjectMode, readableObjectMode: Object(tail).readableObjectMode });
  if (writable) writeTo(duplex, head, tail);
  if (readable) readFrom(duplex, tail);
  duplex._destroy = (error, done) => {
    if (isNodeStream(tail)) tearDown(tail, error || (running ? abortError() : null));
    if (running) onStopped = (own) => done(own || error);
    else done(error);
  };
  return duplex;
}

module.exports = { compose };
