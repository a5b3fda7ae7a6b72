// How an Interface cuts its input into lines, and who gets them.

/** @typedef {import('./types.js').Interface} Interface */

/**
 * Ends the question that is open, and returns it.
 * @param {Interface} reader
 */
function takeQuestion(reader) {
  const { question } = reader._lineState;
  reader._lineState.question = null;
  if (question) reader.setPrompt(question.prompt);
  return question;
}

/**
 * @param {Interface} reader
 * @param {string} line
 */
function deliver(reader, line) {
  if (reader._lineState.question) takeQuestion(reader)?.answer(line);
  else reader.emit('line', line);
}

/**
 * Reports whether a line feed now would belong to the carriage return before it, and forgets that.
 * @param {Interface} reader
 */
function followsReturn(reader) {
  const { returnAt } = reader._lineState;
  reader._lineState.returnAt = 0;
  return returnAt > 0 && Date.now() - returnAt <= reader.crlfDelay;
}

/**
 * Splitting at a string is many times faster than at a pattern.
 * @param {string} text
 */
function splitLines(text) {
  for (const ending of ['\r\n', '\r', '\u2028', '\u2029']) if (text.includes(ending)) text = text.split(ending).join('\n');
  return text.split('\n');
}

/**
 * Takes input that is not from a terminal.
 * @param {Interface} reader
 * @param {string | Uint8Array} data
 */
function feed(reader, data) {
  const own = reader._lineState;
  let text = own.decoder.write(data);
  if (text === '') return;
  if (followsReturn(reader) && text[0] === '\n') text = text.slice(1);
  if (text.endsWith('\r')) own.returnAt = Date.now();
  const lines = splitLines(text);
  const rest = lines.pop() ?? '';
  if (lines.length > 0) lines[0] = own.pieces.splice(0).join('') + lines[0];
  if (rest !== '') own.pieces.push(rest);
  for (let i = 0; i < lines.length; i++) deliver(reader, lines[i]);
}

module.exports = { deliver, feed, followsReturn, splitLines, takeQuestion };
