// Makes the calls of failures_test.go's table, and prints it with Node's codes.
const fs = require('fs');
const { pipeline } = require('stream/promises');

const [directory, table] = process.argv.slice(2);
const special = {
  removeAll: (a) => fs.promises.rm(a, { recursive: true, force: true }),
  writeFile: (a) => fs.promises.writeFile(a, 'x'),
  appendFile: (a) => fs.promises.appendFile(a, 'x'),
  mkdirAll: (a) => fs.promises.mkdir(a, { recursive: true }),
  chmod: (a) => fs.promises.chmod(a, 0o700),
  utimes: (a) => fs.promises.utimes(a, 1, 1),
  copyNew: (a, b) => fs.promises.copyFile(a, b, fs.constants.COPYFILE_EXCL),
  create: (a) => fs.promises.open(a, 'wx'),
  pipe: (a, b) => pipeline(fs.createReadStream(a), fs.createWriteStream(b)),
};

(async () => {
  process.chdir(directory);
  for (const line of table.split('\n')) {
    const [, name, ...paths] = line.split(' ');
    const code = await (special[name] ?? fs.promises[name])(...paths).then(() => 'none', (err) => err.code);
    console.log(code, name, ...paths);
  }
})();
