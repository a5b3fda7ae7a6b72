// The twin of decode in helpers_test.go, on Node's own parser. It reads a JSON list of
// inputs in base64, and prints the list of their transcripts likewise.
const { HTTPParser, methods } = require('_http_common');

function decode(input) {
  const responses = input.toString('latin1').startsWith('HTTP/');
  const parser = new HTTPParser();
  let text = '', message = '', body = '', trailer = [], target = '';
  const fields = (list) => list.map((s, i) => (i % 2 ? `=${s}]` : `[${s}`)).join('');
  parser.initialize(responses ? HTTPParser.RESPONSE : HTTPParser.REQUEST, {});
  // Once a message has had trailers, the next heads also come this way.
  parser[HTTPParser.kOnHeaders] = (list, url) => ([trailer, target] = [trailer.concat(list), target + url]);
  parser[HTTPParser.kOnHeadersComplete] = (major, minor, list, method, url, status, reason, upgrade) => {
    const start = responses ? `${status} ${reason}` : `${methods[method]} ${url ?? target}`;
    message = `${start} HTTP/${major}.${minor} ${fields(list ?? trailer)}`;
    [body, trailer, target] = ['', [], ''];
    return responses && (status < 200 || status === 204 || status === 304) ? 1 : 0;
  };
  parser[HTTPParser.kOnBody] = (data) => (body += data.toString('latin1'));
  parser[HTTPParser.kOnMessageComplete] = () => {
    text += `${message}<${body}>${fields(trailer)}\n`;
    [trailer, target] = [[], ''];
  };
  let result = parser.execute(input);
  if (!(result instanceof Error)) result = parser.finish();
  return text + (result?.code ?? '');
}

const inputs = JSON.parse(require('fs').readFileSync(0));
console.log(JSON.stringify(inputs.map((s) => Buffer.from(decode(Buffer.from(s, 'base64')), 'latin1').toString('base64'))));
