// What dns and dns/promises both have: the error codes, the order of results, and the queries.
const { lack } = require('../errors/index.js');
const { getDefaultResultOrder, setDefaultResultOrder } = require('./lookup.js');

const codes = 'NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT FILE NOMEM ' +
  'DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED';
const records = ['', '4', '6', 'Any', 'Caa', 'Cname', 'Mx', 'Naptr', 'Ns', 'Ptr', 'Soa', 'Srv', 'Tlsa', 'Txt'];

/** @param {string} owner */
function makeModule(owner) {
  const members = Object.fromEntries([...codes.split(' ').map((code) => [code, `E${code}`]), ['EOF', 'EOF']]);
  lack(members, owner, ['Resolver', 'getServers', 'reverse', 'setServers', ...records.map((record) => `resolve${record}`)]);
  return Object.assign(members, { getDefaultResultOrder, setDefaultResultOrder });
}

module.exports = { makeModule };
