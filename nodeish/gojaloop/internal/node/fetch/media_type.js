// The media type of a body.
const { MIMEType } = require('../util/mime.js');

/** @typedef {InstanceType<typeof MIMEType>} MediaType */

/** @param {string} text */
function parseMediaType(text) {
  try {
    return new MIMEType(text);
  } catch {
    return null;
  }
}

/**
 * The last valid Content-Type counts. It inherits the charset of those before it that have its essence.
 * @param {import('./body.js').HeaderList} headers
 */
function mediaTypeOf(headers) {
  let result = null, charset = null;
  for (const value of headers.get('content-type')?.match(/(?:"(?:\\.|[^"\\])*"?|[^,"])+/g) ?? []) {
    const type = parseMediaType(value);
    if (type === null || type.essence === '*/*') continue;
    if (type.essence !== result?.essence) charset = type.params.get('charset');
    else if (charset !== null && !type.params.has('charset')) type.params.set('charset', charset);
    result = type;
  }
  return result;
}

module.exports = { mediaTypeOf, parseMediaType };
