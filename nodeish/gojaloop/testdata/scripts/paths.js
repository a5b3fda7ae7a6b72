'use strict';
const path = require('node:path');
const log = (...values) => console.log(JSON.stringify(values).replaceAll('\\\\', '/'));
for (const each of ['', '.', '..', '/', 'a', 'a/', '/a', '/a/b.c.d', 'a//b/', '.rc', 'a.', '../a/../b c/é.js', './', '/..']) {
  log(path.normalize(each), path.dirname(each), path.basename(each), path.extname(each), path.isAbsolute(each));
}
log(path.join(), path.join('', 'a', '', '../b/'), path.join('a', '/b'), path.parse('/x/y.tar.gz'));
log(path.basename('a/b.js', '.js'), path.basename('a/.js', '.js'), path.relative('a/b', 'a/c/d'), path.relative('a', 'a/'));
log(path.resolve() === process.cwd(), path.resolve('x', __dirname, 'lib', '../paths.js') === __filename);
try { path.join('a', 1); } catch (error) { log(error.code); }
