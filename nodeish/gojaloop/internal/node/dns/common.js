// What dns and dns/promises both have: the error codes, and the names of the queries.
const { lackNetwork } = require('../absent/index.js');

const codes = 'NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT FILE NOMEM ' +
  'DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED';
const records = ['', '4', '6', 'Any', 'Caa', 'Cname', 'Mx', 'Naptr', 'Ns', 'Ptr', 'Soa', 'Srv', 'Tlsa', 'Txt'];

/** @param {string} owner */
function makeModule(owner) {
  const members = Object.fromEntries([...codes.split(' ').map((code) => [code, `E${code}`]), ['EOF', 'EOF']]);
  const queries = records.map((record) => `resolve${record}`).join(' ');
  return lackNetwork(members, owner, `Resolver getDefaultResultOrder getServers lookup lookupService reverse setDefaultResultOrder setServers ${queries}`);
}

module.exports = { makeModule };
