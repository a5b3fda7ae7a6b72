// The module http, which has its constants and makes no connection.
const { lackNetwork, lackOther, statusTexts } = require('../absent/index.js');

const http = {
  METHODS: ('ACL BIND CHECKOUT CONNECT COPY DELETE GET HEAD LINK LOCK M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL MOVE NOTIFY OPTIONS PATCH POST ' +
    'PROPFIND PROPPATCH PURGE PUT QUERY REBIND REPORT SEARCH SOURCE SUBSCRIBE TRACE UNBIND UNLINK UNLOCK UNSUBSCRIBE').split(' '),
  // Node words a few otherwise than Go.
  STATUS_CODES: {
    ...statusTexts(), 413: 'Payload Too Large', 414: 'URI Too Long', 416: 'Range Not Satisfiable', 418: "I'm a Teapot", 509: 'Bandwidth Limit Exceeded',
  },
};
lackOther(http, 'http', 'IncomingMessage OutgoingMessage ServerResponse setGlobalProxyFromEnv setMaxIdleHTTPParsers validateHeaderName validateHeaderValue');

module.exports = lackNetwork(http, 'http', 'Agent ClientRequest Server createServer get request');
