'use strict';
const fs = require('fs-extra');

async function main() {
  await fs.outputJson('from/deep/data.json', { list: [1, 'é'] }, { spaces: 2 });
  await fs.outputFile('from/skipped.log', 'text');
  await fs.ensureSymlink('deep/data.json', 'from/link');
  await fs.utimes('from/deep/data.json', 1e9, 1e9);
  await fs.copy('from', 'to', { preserveTimestamps: true, filter: (path) => !path.endsWith('.log') });
  fs.moveSync('to', 'moved/here');
  console.log(fs.readdirSync('moved', { recursive: true }).sort(), await fs.readJson('moved/here/link'));
  console.log((await fs.stat('moved/here/deep/data.json')).mtime);
  await fs.copy('from', 'from/inside').catch((error) => console.log(error.message));
  await fs.readJson('absent.json').catch((error) => console.log(error.message));
  await fs.emptyDir('moved');
  await fs.remove('from');
  console.log(await fs.pathExists('from'), await fs.readdir('moved'));
  fs.createReadStream(__filename, { end: 12 }).pipe(process.stdout);
}
main();
