// The module url.
const binding = require('./binding');
const { lazily } = require('../bootstrap/lazily.js');
const { checkObject } = require('../errors/checks.js');
const { fileURLToPath, fileURLToPathBuffer, pathToFileURL } = require('./files.js');
const { URL } = require('./url.js');

const errors = () => require('../errors/index.js');

/** @param {unknown} domain */
function domainToASCII(domain) {
  if (arguments.length === 0) throw errors().missingArguments('domain');
  // The setter ignores an invalid host, which only two different starts can tell from a valid one.
  const [one, other] = ['ws://a', 'ws://b'].map((href) => binding.change(href, 'hostname', `${domain}`)?.[4] ?? '');
  return one === other ? one : '';
}

/** @param {unknown} domain */
function domainToUnicode(domain) {
  if (arguments.length === 0) throw errors().missingArguments('domain');
  return binding.nameToUnicode(domainToASCII(domain));
}

/** @param {InstanceType<typeof URL>} url */
function urlToHttpOptions(url) {
  checkObject(url, 'url');
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  return {
    __proto__: null,
    ...url,
    protocol,
    hostname: hostname?.startsWith('[') ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname || ''}${search || ''}`,
    href,
    ...(port === '' ? {} : { port: Number(port) }),
    ...(username || password ? { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` } : {}),
  };
}

module.exports = lazily({ URL, domainToASCII, domainToUnicode, pathToFileURL, fileURLToPath, fileURLToPathBuffer, urlToHttpOptions }, {
  URLSearchParams: () => require('./params.js').URLSearchParams,
  Url: () => require('./legacy.js').Url,
  parse: () => require('./legacy.js').parse,
  resolve: () => require('./legacy.js').resolve,
  resolveObject: () => require('./legacy.js').resolveObject,
  format: () => require('./legacy.js').format,
  URLPattern: () => errors().lack({ URLPattern: undefined }, 'url', ['URLPattern']).URLPattern,
});
