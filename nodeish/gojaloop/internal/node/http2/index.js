// The module http2, which has the constants of the protocol and makes no connection.
const { lack } = require('../errors/index.js');

const pseudoHeaders = ['authority', 'method', 'path', 'protocol', 'scheme', 'status'];
const headers = ['accept', 'accept-encoding', 'authorization', 'connection', 'content-encoding', 'content-length', 'content-type', 'cookie', 'date',
  'host', 'location', 'set-cookie', 'te', 'transfer-encoding', 'upgrade', 'user-agent'];
const methods = ['CONNECT', 'DELETE', 'GET', 'HEAD', 'OPTIONS', 'PATCH', 'POST', 'PUT', 'TRACE'];
// In the order of their numbers.
const errors = ['NO_ERROR', 'PROTOCOL_ERROR', 'INTERNAL_ERROR', 'FLOW_CONTROL_ERROR', 'SETTINGS_TIMEOUT', 'STREAM_CLOSED', 'FRAME_SIZE_ERROR',
  'REFUSED_STREAM', 'CANCEL', 'COMPRESSION_ERROR', 'CONNECT_ERROR', 'ENHANCE_YOUR_CALM', 'INADEQUATE_SECURITY', 'HTTP_1_1_REQUIRED'];

const constants = Object.fromEntries([
  ...[...pseudoHeaders.map((name) => `:${name}`), ...headers].map((name) => [`HTTP2_HEADER_${name.replace(':', '').replaceAll('-', '_').toUpperCase()}`, name]),
  ...methods.map((name) => [`HTTP2_METHOD_${name}`, name]),
  ...errors.map((name, number) => [`NGHTTP2_${name}`, number]),
]);

module.exports = lack({ constants }, 'http2', [
  'Http2ServerRequest', 'Http2ServerResponse', 'connect', 'createSecureServer', 'createServer', 'getDefaultSettings', 'getPackedSettings',
  'getUnpackedSettings', 'performServerHandshake',
]);
