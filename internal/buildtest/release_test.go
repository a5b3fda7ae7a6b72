//go:build buildtest && linux

package buildtest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	gojaloopFolder = "nodeish/gojaloop"
	gojaloopPath   = modulePath + "/" + gojaloopFolder
	movePin        = "get the root module's changes onto main, then run scripts/pin-root.sh"
)

// pinnedCommit returns the commit or tag of the root module that gojaloop requires.
func pinnedCommit(t *testing.T, repo shell) string {
	version := strings.TrimSpace(repo.run(t, "go", "-C", gojaloopFolder, "list", "-m", "-f", "{{.Version}}", modulePath).stdout)
	if pseudo := regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`).FindStringSubmatch(version); pseudo != nil {
		return pseudo[1]
	}
	return version
}

func TestGojaloopRequiresAnAncestor(t *testing.T) {
	t.Parallel()
	repo := repository(t)
	commit := pinnedCommit(t, repo)
	r := repo.try(t, "git", "merge-base", "--is-ancestor", commit, "HEAD")
	assert.Zero(t, r.status, "gojaloop requires %s, which is not in HEAD's history: %s\n%s", commit, movePin, r.stderr)
}

// The subtests run in order, and empty one module cache between them. Go then
// finds goja at the same path each time, and compiles it once.
func TestInstallGojaloop(t *testing.T) {
	t.Parallel()
	repository(t).run(t, "go", "-C", gojaloopFolder, "mod", "download")
	app := newApp(t)
	copyFile(t, "testdata/jsprobe/main.go", app.path("main.go"))
	emptyModule, dependencies := readFile(t, app.path("go.mod")), app.getenv("GOPROXY")

	get := func(t *testing.T, app shell, queries ...string) {
		app.run(t, "go", "clean", "-modcache")
		writeFile(t, app.path("go.mod"), emptyModule)
		writeFile(t, app.path("go.sum"), "")
		app.run(t, append([]string{"go", "get"}, queries...)...)
	}
	assertRuns := func(t *testing.T) {
		r := app.try(t, "go", "run", ".")
		require.Zero(t, r.status, "%s\nIf gojaloop needs a later root module, %s.", r.stderr, movePin)
		assert.Equal(t, "tick\nimmediate\n", r.stdout)
	}

	zips, laterZips := t.TempDir(), newProxy(t, ".", gojaloopFolder)
	require.True(t, t.Run("from git", func(t *testing.T) {
		get(t, app.gettingFrom(newOrigin(t)), gojaloopPath+"@HEAD")
		assertRuns(t)
		downloads := filepath.Join(app.getenv("GOMODCACHE"), "cache/download", modulePath)
		require.NoError(t, os.CopyFS(filepath.Join(zips, modulePath), os.DirFS(downloads)))
	}))
	t.Run("from its zip beside that of the root version that it requires", func(t *testing.T) {
		get(t, app.with("GOPROXY=file://"+zips+","+dependencies), gojaloopPath+"@latest")
		assertRuns(t)
	})
	t.Run("from zips of a later version alone", func(t *testing.T) {
		get(t, app.with("GOPROXY="+laterZips+","+dependencies), modulePath+"@"+moduleVersion, gojaloopPath+"@"+moduleVersion)
		// This is the working tree's code, so finding every package spares a long compile.
		assert.Contains(t, app.run(t, "go", "list", "-deps").stdout, modulePath+"/internal/cbridge\n")
	})
}

// newMiniature is a shell in a repository with the project's scripts, and two
// tiny modules where the published ones are.
func newMiniature(t *testing.T) shell {
	repo := newShell(filepath.Join(t.TempDir(), "my 项目"))
	require.NoError(t, os.CopyFS(repo.path("scripts"), os.DirFS("../../scripts")))
	writeFile(t, repo.path("go.mod"), "module "+modulePath+"\ngo 1.26.0\n")
	writeFile(t, repo.path("uv/uv.go"), "package uv\nfunc Version() {}\nfunc Backend() {}\n")
	writeFile(t, repo.path("internal/core/core.go"), "package core\nfunc Enter() {}\n")
	writeFile(t, repo.path(gojaloopFolder+"/go.mod"),
		"module "+gojaloopPath+"\ngo 1.26.0\nrequire "+modulePath+" v0.0.0\nreplace "+modulePath+" => ../../\n")
	writeFile(t, repo.path(gojaloopFolder+"/loop.go"), "package gojaloop\nimport _ \""+modulePath+"/uv\"\nfunc New() {}\n")
	repo.run(t, "git", "init", "-q", "-b", "main")
	commitAll(t, repo)
	return repo
}

func TestThePinSkipsCommitsThatAreNotOnMain(t *testing.T) {
	t.Parallel()
	repo := newMiniature(t)
	repo.run(t, "git", "checkout", "-q", "-b", "work")
	commitAll(t, repo)

	repo.with("TZ=Asia/Tokyo").run(t, "scripts/pin-root.sh")
	assert.Equal(t, repo.run(t, "git", "rev-parse", "main").stdout[:12], pinnedCommit(t, repo))
	commitAll(t, repo)
	newApp(t).gettingFrom(repo).run(t, "go", "get", gojaloopPath+"@HEAD")
}

func TestAPIDiffFailsOnABreakInEitherModule(t *testing.T) {
	t.Parallel()
	repo := newMiniature(t)
	writeFile(t, repo.path("uv/more.go"), "package uv\nfunc Added() {}\n")
	writeFile(t, repo.path("internal/core/core.go"), "package core\n")
	repo.run(t, "scripts/apidiff.sh", "HEAD")

	writeFile(t, repo.path("uv/uv.go"), "package uv\nfunc Version() {}\n")
	writeFile(t, repo.path(gojaloopFolder+"/loop.go"), "package gojaloop\nfunc New(int) {}\n")
	said := repo.fail(t, "scripts/apidiff.sh", "HEAD")
	assert.Contains(t, said, "Backend: removed")
	assert.Contains(t, said, "New: changed from func() to func(int)")

	assert.Contains(t, repo.fail(t, "scripts/apidiff.sh"), "use a git clone with its whole history")
}
