import { createHash } from 'node:crypto';
import fs from 'node:fs';
import * as tar from 'tar';

const long = `tree/${'é'.repeat(70)}.txt`;
fs.mkdirSync('tree');
fs.writeFileSync(long, 'a line\n'.repeat(20000));
fs.symlinkSync(long.slice('tree/'.length), 'tree/link');
const options = { portable: true, mtime: new Date(1e12) };

tar.createSync({ ...options, file: 'plain.tar' }, ['tree']);
console.log(createHash('sha256').update(fs.readFileSync('plain.tar')).digest('hex'));
for (const [method, file] of Object.entries({ gzip: 'tree.tgz', brotli: 'tree.tbr' })) {
  await tar.create({ ...options, file, [method]: true }, ['tree']);
  tar.listSync({ file, onEntry: (entry) => console.log(entry.type, entry.path, entry.size) });
  fs.mkdirSync(method);
  await tar.extract({ file, cwd: method, strip: 1 });
  console.log(fs.readFileSync(`${method}/link`).equals(fs.readFileSync(long)), fs.statSync(`${method}/link`).mtime);
}
for await (const entry of tar.entries(tar.create({ gzip: true }, [long]))) console.log((await entry.text()).length);
