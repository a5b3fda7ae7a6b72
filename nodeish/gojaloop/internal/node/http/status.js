// The methods and the status codes.
const binding = require('./binding');

const METHODS = ('ACL BIND CHECKOUT CONNECT COPY DELETE GET HEAD LINK LOCK M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL MOVE NOTIFY OPTIONS PATCH POST ' +
  'PROPFIND PROPPATCH PURGE PUT QUERY REBIND REPORT SEARCH SOURCE SUBSCRIBE TRACE UNBIND UNLINK UNLOCK UNSUBSCRIBE').split(' ');

/**
 * Node words a few otherwise than Go.
 * @type {Record<number, string | undefined>}
 */
const STATUS_CODES = {
  ...binding.statusTexts(), 413: 'Payload Too Large', 414: 'URI Too Long', 416: 'Range Not Satisfiable', 418: "I'm a Teapot", 509: 'Bandwidth Limit Exceeded',
};

module.exports = { METHODS, STATUS_CODES };
