//go:build buildtest && linux

package buildtest

import (
	"archive/zip"
	"bytes"
	"io"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const moduleVersion = "v0.1.0"

func TestInstallFromProxy(t *testing.T) {
	t.Parallel()
	app := newApp(t, newProxy(t, "."))
	app.run(t, "go", "get", modulePath+"@"+moduleVersion)
	assertRunsOnSystemLibuv(t, app)
}

func TestInstallFromGit(t *testing.T) {
	t.Parallel()
	app := newApp(t).gettingFrom(newOrigin(t))
	app.run(t, "go", "get", modulePath+"@HEAD")
	assertRunsOnSystemLibuv(t, app)
}

func TestInstallForWindows(t *testing.T) {
	t.Parallel()
	source, version := libuvSource(t)
	app := newApp(t, newProxy(t, ".")).with("LIBUV_SRC=" + source)
	app.run(t, "go", "get", modulePath+"@"+moduleVersion)
	module := strings.TrimSpace(app.run(t, "go", "list", "-m", "-f", "{{.Dir}}", modulePath).stdout)
	before := snapshot(t, module)

	assert.Contains(t, app.fail(t, "bash", module+"/build.sh", "env"), "add --prefix DIR")
	exports := app.run(t, "bash", module+"/build.sh", "--prefix", "my libuv", "--target", "windows/amd64", "env").stdout
	assert.Regexp(t, `^(export [A-Z_]+='.*'\n)+$`, exports)
	assert.Equal(t, before, snapshot(t, module), "root could write even to the module cache")
	app.run(t, "sh", "-ec", exports+"go build -o app.exe .")

	assertNeedsOnlyWindows(t, app.path("app.exe"))
	got := repository(t).run(t, "./build.sh", "--target", "windows/amd64", "exec", app.path("app.exe"), "a 文").report(t)
	assert.Equal(t, version, got.Version)
	assert.Equal(t, "IOCP", got.Backend)
	assert.Equal(t, []string{"a 文"}, got.Args)
}

func assertRunsOnSystemLibuv(t *testing.T, app shell) {
	app.run(t, "go", "build", "-o", "app", ".")
	assert.True(t, loadsLibuv(t, app.path("app")))
	got := app.run(t, "./app").report(t)
	installed := app.run(t, "dpkg-query", "--show", "--showformat", "${source:Upstream-Version}", "libuv1-dev").stdout
	assert.Equal(t, installed, got.Version)
	assert.Equal(t, "epoll", got.Backend)
}

// newApp is a shell in a new module that holds the probe. Its module cache is
// empty, and it downloads only from the given proxies and the machine's cache.
func newApp(t *testing.T, proxies ...string) shell {
	app := newShell(t.TempDir())
	downloads := strings.TrimSpace(app.run(t, "go", "env", "GOMODCACHE").stdout) + "/cache/download"
	app = app.with("GOMODCACHE="+t.TempDir(), "GOSUMDB=off",
		"GOPROXY="+strings.Join(append(proxies, "file://"+downloads), ","))
	t.Cleanup(func() {
		clean := exec.Command("go", "clean", "-modcache") // The cache is read-only.
		clean.Env = app.env
		assert.NoError(t, clean.Run())
	})
	copyFile(t, "testdata/probe/main.go", app.path("main.go"))
	app.run(t, "go", "mod", "init", "example.com/app")
	return app
}

// gettingFrom makes the go command take uvgo from a git repository.
func (s shell) gettingFrom(origin shell) shell {
	return s.with("GOPRIVATE="+modulePath, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+origin.dir+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+modulePath)
}

// newOrigin is a shell in a repository that holds HEAD's history and no other
// branch or tag, with the working tree committed on top.
func newOrigin(t *testing.T) shell {
	origin := newCheckout(t)
	origin.run(t, "git", "init", "-q", "-b", "main")
	origin.run(t, "git", "fetch", "-q", "--no-tags", "--update-shallow", repository(t).dir, "HEAD")
	origin.run(t, "git", "reset", "-q", "FETCH_HEAD")
	commitAll(t, origin)
	return origin
}

func commitAll(t *testing.T, repo shell) {
	repo.run(t, "git", "add", ".")
	repo.run(t, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false",
		"commit", "-q", "--allow-empty", "-m", "Test")
}

// newProxy publishes the modules of the given folders as moduleVersion, and
// returns the GOPROXY entry of the folder that holds them.
func newProxy(t *testing.T, modules ...string) string {
	repo, files, proxy := repository(t), projectFiles(t), t.TempDir()
	moduleOf := func(name string) string {
		dir := path.Dir(name)
		for dir != "." && !slices.Contains(files, dir+"/go.mod") {
			dir = path.Dir(dir)
		}
		return dir
	}

	for _, module := range modules {
		var archive bytes.Buffer
		writer := zip.NewWriter(&archive)
		for _, name := range files {
			if moduleOf(name) != module {
				continue
			}
			entry, err := writer.Create(path.Join(modulePath, module) + "@" + moduleVersion + "/" + strings.TrimPrefix(name, module+"/"))
			require.NoError(t, err)
			_, err = io.WriteString(entry, readFile(t, repo.path(name)))
			require.NoError(t, err)
		}
		require.NoError(t, writer.Close())

		base := filepath.Join(proxy, modulePath, module, "@v", moduleVersion)
		writeFile(t, base+".zip", archive.String())
		writeFile(t, base+".mod", readFile(t, repo.path(module+"/go.mod")))
		writeFile(t, base+".info", `{"Version":"`+moduleVersion+`"}`)
	}
	return "file://" + proxy
}
