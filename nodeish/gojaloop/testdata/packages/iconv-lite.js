'use strict';
const { Readable } = require('node:stream');
const iconv = require('iconv-lite');

for (const [encoding, text] of Object.entries({ win1251: 'привет', shift_jis: '日本語', utf16be: 'a😀', utf7: 'é+' })) {
  const bytes = iconv.encode(text, encoding);
  console.log(bytes, iconv.decode(bytes, encoding));
}
Readable.from([Buffer.of(0x93), Buffer.of(0xfa)]).pipe(iconv.decodeStream('shift_jis')).collect(console.log);
