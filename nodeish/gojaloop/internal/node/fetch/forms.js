// A FormData as a body, and a body as a FormData.
const binding = require('./binding');
const { Blob, File } = require('../buffer/blob.js');
const { FormData, entriesOf } = require('./form_data.js');

/** @param {string} text */
const withCRLF = (text) => text.replace(/\r\n?|\n/g, '\r\n');

/** @param {string} name */
const quoted = (name) => `"${name.replace(/[\r\n"]/g, encodeURIComponent)}"`;

/**
 * Returns a Blob that shares the files' memory, and has the boundary in its type.
 * @param {InstanceType<typeof FormData>} form
 */
function encodeForm(form) {
  const boundary = binding.newBoundary();
  const parts = entriesOf(form).flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(withCRLF(name))}`;
    if (typeof value === 'string') return [`${head}\r\n\r\n${withCRLF(value)}\r\n`];
    return [`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${value.type || 'application/octet-stream'}\r\n\r\n`, value, '\r\n'];
  });
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}

/**
 * @param {Uint8Array} bytes
 * @param {import('./media_type.js').MediaType | null} mediaType
 */
function decodeForm(bytes, mediaType) {
  const form = new FormData();
  if (mediaType?.essence === 'multipart/form-data') {
    const parts = binding.parseMultipart(bytes, mediaType.params.get('boundary') ?? '');
    if (parts === undefined) throw new TypeError('Failed to parse body as FormData.');
    for (const [name, content, filename, type] of parts) form.append(name, typeof content === 'string' ? content : new File([content], filename, { type }));
  } else if (mediaType?.essence === 'application/x-www-form-urlencoded') {
    const items = require('../url/binding').parseForm(require('../buffer/binding').decode(bytes, 0, bytes.length, 'utf8'));
    for (let i = 0; i < items.length; i += 2) form.append(items[i], items[i + 1]);
  } else {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  return form;
}

module.exports = { decodeForm, encodeForm };
