import { Readable } from 'node:stream';
import { parse } from 'csv-parse';
import { parse as parseSync } from 'csv-parse/sync';

const bytes = Buffer.from('\ufeffname,count\r\n"Müller, ""Jo""",3\r\n# a comment\r\n"two\nlines",4.5\r\n');
const singleBytes = Readable.from(Array.from(bytes, (byte) => Buffer.of(byte)));
for await (const record of singleBytes.pipe(parse({ bom: true, columns: true, cast: true, comment: '#' }))) console.log(record);
console.log(parseSync('a; b\n1; 2', { delimiter: ';', trim: true }));
parse('a,b\n1', (error) => console.log(error.code, error.message));
