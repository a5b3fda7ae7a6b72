package gojaloop_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

// filesPrelude gives a script fs, assert, and denied, which tries a call in all three forms.
const filesPrelude = `
const fs = require('fs'), assert = require('assert/strict');
const text = (path) => fs.readFileSync(path, 'utf8');
async function fails(expected, name, ...args) {
  const message = name + ' ' + args[0] + ' ' + args[1];
  assert.throws(() => fs[name + 'Sync'](...args), expected, message);
  await assert.rejects(require('util').promisify(fs[name])(...args), expected, message);
  if (fs.promises[name]) await assert.rejects(fs.promises[name](...args), expected, message);
}
const denied = (...call) => fails({ code: 'ERR_ACCESS_DENIED' }, ...call);
`

// runWithFiles runs the body of an async function, which must reach its end, and returns its output.
func runWithFiles(ctx context.Context, config gojaloop.Config, body string) (string, error) {
	var output strings.Builder
	config.Stdout = &output
	err := nodeish.Run(ctx, func(rt *nodeish.Runtime) {
		gojaloop.New(rt, config).RunScript("files.js", filesPrelude+"process.exitCode = 9; (async () => {"+body+"\nprocess.exitCode = 0; })()")
	})
	return output.String(), err
}

func checkWithFiles(t *testing.T, config gojaloop.Config, body string) string {
	t.Helper()
	output, err := runWithFiles(t.Context(), config, body)
	require.NoError(t, err, output)
	return output
}

// confined makes a folder for each kind of grant, each with a file that holds its name,
// and a Config that starts in "both".
func confined(t *testing.T) (root string, config gojaloop.Config) {
	root = uvtest.Must(filepath.EvalSymlinks(uvtest.TempDir(t)))
	for _, name := range []string{"both", "other", "read", "write", "secret", "both-secret"} {
		require.NoError(t, os.Mkdir(filepath.Join(root, name), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name, "file"), []byte(name), 0o644))
	}
	in := func(names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(root, name))
		}
		return paths
	}
	t.Cleanup(func() {
		for _, name := range []string{"secret", "both-secret", "read"} {
			assert.Len(t, uvtest.Must(os.ReadDir(filepath.Join(root, name))), 1, name)
			assert.Equal(t, name, string(uvtest.Must(os.ReadFile(filepath.Join(root, name, "file")))))
		}
	})
	return root, gojaloop.Config{
		Dir:         filepath.Join(root, "both"),
		Permissions: &gojaloop.Permissions{Read: in("both", "other", "read", "later"), Write: in("both", "other", "write", "later")},
	}
}

func needSymlinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege, and Wine has none")
	}
}

func TestNothingOutsideTheGrantsIsTouched(t *testing.T) {
	_, config := confined(t)
	checkWithFiles(t, config, `
for (const path of ['../secret/file', '../secret/gone', '../gone/file', '../both-secret/file', '..', require('path').resolve('../secret')]) {
  for (const name of ['readFile', 'stat', 'lstat', 'statfs', 'access', 'readdir', 'opendir', 'readlink', 'realpath', 'open',
    'mkdir', 'rmdir', 'unlink', 'truncate']) await denied(name, path);
  await denied('writeFile', path, 'x');
  await denied('mkdtemp', path + '/x');
  await denied('mkdir', path, { recursive: true });
  await denied('rm', path, { recursive: true, force: true });
  await denied('chmod', path, 0o777);
  await denied('symlink', 'file', path);
  for (const name of ['chown', 'lchown', 'utimes', 'lutimes']) await denied(name, path, 0, 0);
  for (const name of ['rename', 'link', 'copyFile', 'cp']) {
    await denied(name, path, 'taken');
    await denied(name, 'file', path);
  }
  for (const use of [fs.watch, (p) => fs.watchFile(p, () => {}), process.chdir]) assert.throws(() => use(path), { code: 'ERR_ACCESS_DENIED' });
  assert.equal(fs.existsSync(path), false);
}
assert.throws(() => text('../secret/file'), { permission: 'FileSystemRead', resource: '../secret/file' });
assert.deepEqual(fs.globSync('../{secret,*}/file'), []);
assert.deepEqual(fs.readdirSync('.'), ['file']);`)
}

func TestReadAndWriteAreSeparate(t *testing.T) {
	uvtest.SkipOnWine(t, "Wine lacks the call with which os.Root removes a file")
	root, config := confined(t)
	checkWithFiles(t, config, `
const { O_RDONLY, O_TRUNC, O_CREAT, W_OK } = fs.constants;
assert.equal(text('../read/file'), 'read');
for (const flag of ['w', 'a', 'r+', O_RDONLY | O_TRUNC, O_RDONLY | O_CREAT]) await denied('open', '../read/file', flag);
await denied('access', '../read/file', W_OK);
const fd = fs.openSync('../read/file');
await denied('fchmod', fd, 0o777);
await denied('fchown', fd, 0, 0);
await denied('futimes', fd, 0, 0);
await fails({ code: 'EINVAL' }, 'ftruncate', fd);

fs.mkdirSync('../write/a/b', { recursive: true });
fs.mkdirSync('../write/a/b', { recursive: true });
fs.cpSync('../read', '../write/a/copy', { recursive: true });
fs.rmSync('../write/a', { recursive: true });
fs.appendFileSync('../write/file', '!');
await denied('readFile', '../write/file');
await denied('open', '../write/file', 'a+');

// No second name may have more rights than the first.
for (const name of ['link', 'rename']) for (const from of ['../read/file', '../write/file']) await denied(name, from, 'taken');
fs.linkSync('file', '../other/linked');
fs.renameSync('../other/linked', 'back');
fs.renameSync('back', '../write/dropped');`)
	assert.Equal(t, "write!", string(uvtest.Must(os.ReadFile(filepath.Join(root, "write", "file")))))
	assert.Equal(t, "both", string(uvtest.Must(os.ReadFile(filepath.Join(root, "write", "dropped")))))
}

func TestAGrantedFolderComesAndGoesButStaysInPlace(t *testing.T) {
	uvtest.SkipOnWine(t, "Wine lacks the call with which os.Root removes a file")
	root, config := confined(t)
	config.Permissions.Read = append(config.Permissions.Read, filepath.Join(root, "write", "public", "inner"))
	checkWithFiles(t, config, `
for (let i = 0; i < 2; i++) {
  fs.mkdirSync('../later/sub', { recursive: true });
  fs.writeFileSync('../later/sub/file', 'x');
  assert.equal(text('../later/sub/file'), 'x');
  fs.rmSync('../later', { recursive: true });
}
await denied('symlink', 'secret', '../later');
await denied('rename', '../other', 'moved');
fs.mkdirSync('../write/private/inner', { recursive: true });
await denied('rename', '../write/private', '../write/public');`)
}

func TestLinksStayWithinTheGrants(t *testing.T) {
	needSymlinks(t)
	root, config := confined(t)
	require.NoError(t, os.Symlink("other", filepath.Join(root, "alias")))
	checkWithFiles(t, config, `
const root = `+strconv.Quote(root)+`;
fs.symlinkSync(root + '/read', 'absolute');
fs.symlinkSync('../other/file', 'relative');
assert.deepEqual([text('absolute/file'), text('relative'), text('../alias/file'), text('absolute/../other/file')], ['read', 'other', 'other', 'other']);
assert.equal(fs.realpathSync('absolute/file'), root + '/read/file');
await denied('writeFile', 'absolute/file', 'x');

fs.symlinkSync('../secret', 'out');
fs.symlinkSync(root + '/secret/new', 'dangling');
fs.symlinkSync('../secret/file', 'to-file');
for (const name of ['readFile', 'stat', 'realpath', 'unlink']) await denied(name, 'out/file');
await denied('readdir', 'out');
await denied('lstat', 'out/');
await denied('writeFile', 'dangling', 'x');
await denied('copyFile', 'file', 'dangling');
await denied('chmod', 'to-file', 0o777);
await denied('utimes', 'to-file', 0, 0);
await denied('cp', 'to-file', 'copy', { dereference: true });
fs.linkSync('to-file', 'hard');
await denied('readFile', 'hard');
assert.equal(fs.readlinkSync('out'), '../secret');

// Whether a hidden folder exists makes no difference.
for (const name of ['secret', 'gone']) await denied('readFile', '../' + name + '/../both/file');

fs.symlinkSync('loop', 'loop');
await fails({ code: 'ELOOP' }, 'readFile', 'loop');
await fails({ code: 'ENOTDIR' }, 'readFile', 'file/');
await fails({ code: 'ENOENT' }, 'readFile', 'gone/../file');
fs.rmSync(root + '/both', { recursive: true });`)
}

func TestALinkThatAppearsMeanwhileLeadsNowhere(t *testing.T) {
	needSymlinks(t)
	root, config := confined(t)
	in := func(name string) string { return filepath.Join(root, "both", name) }
	require.NoError(t, os.Mkdir(in("folder"), 0o755))
	require.NoError(t, os.Symlink("../secret", in("link")))
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			for _, name := range []string{"folder", "link"} {
				assert.NoError(t, errors.Join(os.Rename(in(name), in("swapped")), os.Rename(in("swapped"), in(name))))
			}
			select {
			case <-stop:
				return
			default:
			}
		}
	}()
	defer func() { close(stop); <-stopped }()
	checkWithFiles(t, config, `
for (let i = 0; i < 500; i++) {
  assert.equal(fs.existsSync('swapped/file'), false);
  assert.throws(() => text('swapped/file'));
  assert.throws(() => fs.unlinkSync('swapped/file'));
}`)
}

func TestRequireObeysTheGrants(t *testing.T) {
	root, config := confined(t)
	for name, source := range map[string]string{
		"both/node_modules/near/index.js": "module.exports = 'near'",
		"node_modules/far/index.js":       "module.exports = 'far'",
		"package.json":                    "broken",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(root, name), []byte(source), 0o644))
	}
	checkWithFiles(t, config, `
const load = require('module').createRequire(require('path').resolve('deep/er/main.js'));
assert.equal(load('near'), 'near');
assert.throws(() => load('far'), { code: 'MODULE_NOT_FOUND' });
assert.throws(() => load('../../../node_modules/far/index.js'), { code: /ERR_ACCESS_DENIED|MODULE_NOT_FOUND/ });`)
}

func TestEmbeddedFilesAreReadOnlyAndNeedNoGrant(t *testing.T) {
	embedded := fstest.MapFS{"data/a.txt": {Data: []byte("0123456789")}, "data/sub/b.txt": {Data: []byte("b")}}
	checkWithFiles(t, gojaloop.Config{FS: embedded, Permissions: &gojaloop.Permissions{}}, `
const path = require('path').resolve('/embedded/data/a.txt');
assert.deepEqual([text(path), text('/embedded/data/sub/../a.txt'), fs.realpathSync(path)], ['0123456789', '0123456789', path]);
assert.deepEqual([fs.statSync(path).size, fs.statSync('/embedded').isDirectory(), fs.readdirSync('/embedded/data')], [10, true, ['a.txt', 'sub']]);
assert.deepEqual(await fs.createReadStream(path, { start: 8, encoding: 'utf8' }).toArray(), ['89']);
assert.equal(fs.globSync('/embedded/**/*.txt').length, 2);
await fails({ code: 'ENOENT' }, 'readFile', '/embedded/gone');
await fails({ code: 'EISDIR' }, 'readFile', '/embedded/data');
await fails({ code: 'ENOTDIR' }, 'readdir', path);
for (const name of ['unlink', 'mkdir', 'rm', 'truncate']) await fails({ code: 'EROFS' }, name, path);
await fails({ code: 'EROFS' }, 'fchmod', fs.openSync(path), 0);
await denied('readdir', '/embedded/..');
await denied('readdir', '/embedded-not');
process.chdir('/embedded/data');
assert.equal(text('sub/b.txt'), 'b');`)

	dir := uvtest.TempDir(t)
	checkWithFiles(t, gojaloop.Config{FS: embedded, Dir: dir}, `fs.cpSync('/embedded/data', 'copy', { recursive: true }); fs.writeFileSync('copy/sub/b.txt', 'c');`)
	assert.Equal(t, "0123456789", string(uvtest.Must(os.ReadFile(filepath.Join(dir, "copy", "a.txt")))))
}

func TestDescriptorsAreTheRuntimesOwn(t *testing.T) {
	hosts := uvtest.Must(os.Open("go.mod"))
	defer func() { assert.NoError(t, hosts.Close()) }()
	var stderr strings.Builder
	output := checkWithFiles(t, gojaloop.Config{Stdin: strings.NewReader("input"), Stderr: &stderr, Permissions: &gojaloop.Permissions{}}, `
for (const name of ['fstat', 'close']) await fails({ code: 'EBADF' }, name, `+strconv.Itoa(int(hosts.Fd()))+`);
await fails({ code: 'EBADF' }, 'write', 0, 'x');
fs.writeSync(1, text(0));
fs.write(1, ' one', () => {});
console.log(' two');
await require('util').promisify(fs.writeFile)(2, 'error');
fs.closeSync(1);
await fails({ code: 'EBADF' }, 'write', 1, 'x');`)
	assert.Equal(t, "input one two\n", output)
	assert.Equal(t, "error", stderr.String())
}

func TestRuntimesShareNoDirectoryOrDescriptor(t *testing.T) {
	root, config := confined(t)
	before := uvtest.Must(os.Getwd())
	require.NoError(t, nodeish.Run(t.Context(), func(rt *nodeish.Runtime) {
		first := gojaloop.New(rt, config)
		fd := first.RunScript("first.js", filesPrelude+"process.chdir('../other'); process.umask(0o777); fs.openSync('file')")
		second := make(chan error)
		go func() {
			_, err := runWithFiles(t.Context(), config, `
await fails({ code: 'EBADF' }, 'close', `+fd.String()+`);
assert.equal(text('file'), 'both');
fs.writeFileSync('new', '');
assert.equal(fs.statSync('new').mode & 0o600, 0o600);`)
			second <- err
		}()
		assert.NoError(t, <-second)
		assert.Equal(t, "otherother", first.RunScript("again.js", "text('file') + text("+fd.String()+")").String())
		assert.Equal(t, before, uvtest.Must(os.Getwd()))
	}))
	assert.FileExists(t, filepath.Join(root, "both", "new"))
}
