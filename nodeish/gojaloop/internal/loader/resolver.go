// Package loader finds a script's modules as Node does, and compiles them for goja.
//
// A [Resolver] turns what a script asks for into a file. [Sources] compiles a file's text:
// goja gets it as it stands where it can, and otherwise esbuild lowers it first and a pass
// over goja's syntax tree does the rest. Linking and running are in the built-in folder module.
package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
	"github.com/uvgo-dev/uvgo/uv"
)

// Files is the file system as a script may see it.
type Files interface {
	Abs(path string) string
	Stat(path string) (fs.FileInfo, error)
	ReadFile(path string) ([]byte, error)
	Realpath(path string) (string, error)
}

// A Resolver finds the modules of one runtime. Its own failures are *host.Error.
type Resolver struct {
	Files Files
	// IsBuiltin reports whether name, with or without "node:", needs no file.
	IsBuiltin func(name string) bool
	// Deprecate emits one of Node's deprecation warnings.
	Deprecate func(code, message string)

	manifests map[string]*manifest // by folder
	scopes    map[string]*manifest // by folder; nil where there is none
}

const nodeModules = "node_modules"

func failure(code, format string, args ...any) *host.Error {
	return &host.Error{Type: "Error", Code: code, Message: fmt.Sprintf(format, args...)}
}

func typeFailure(code, format string, args ...any) *host.Error {
	return &host.Error{Type: "TypeError", Code: code, Message: fmt.Sprintf(format, args...)}
}

// isAbsurd reports whether a path is so long that listing its ancestors would cost much memory.
func isAbsurd(folder string) bool {
	return len(folder) > 32<<10 || strings.Count(folder, string(os.PathSeparator)) > 1000
}

// upward yields folder and then each of its ancestors.
func upward(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for !isAbsurd(folder) && yield(folder) && filepath.Dir(folder) != folder {
			folder = filepath.Dir(folder)
		}
	}
}

// ModuleFolders returns where the files of an absolute folder look for packages.
func ModuleFolders(folder string) (folders []string) {
	for each := range upward(folder) {
		if filepath.Base(each) != nodeModules {
			folders = append(folders, filepath.Join(each, nodeModules))
		}
	}
	return folders
}

// IsRelative reports whether request starts with the segment "." or "..".
func IsRelative(request string) bool {
	rest, ok := strings.CutPrefix(request, ".")
	rest = strings.TrimPrefix(rest, ".")
	return ok && (rest == "" || os.IsPathSeparator(rest[0]))
}

func isRooted(request string) bool {
	return filepath.IsAbs(request) || request != "" && os.IsPathSeparator(request[0])
}

// splitPackage parts "@scope/name/file" into "@scope/name" and "./file".
func splitPackage(specifier string) (name, subpath string, ok bool) {
	name, _, nested := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		if !nested {
			return "", "", false
		}
		second, _, _ := strings.Cut(specifier[len(name)+1:], "/")
		name += "/" + second
	}
	return name, "." + specifier[len(name):], name != "" && name[0] != '.' && !strings.ContainsAny(name, `\%`)
}

// A search tries one path after another, and remembers what stood in its way.
type search struct {
	*Resolver
	extensions []string
	denial     error
	linkCycle  string
}

func (s *search) stat(path string) (isFile, isFolder bool) {
	info, err := s.Files.Stat(path)
	if err == nil {
		return !info.IsDir(), info.IsDir()
	}
	if _, denied := errors.AsType[*host.Denial](err); denied && s.denial == nil {
		s.denial = err
	}
	if errors.Is(err, uv.ELOOP) && s.linkCycle == "" {
		s.linkCycle = path
	}
	return false, false
}

func (s *search) isFile(path string) bool {
	isFile, _ := s.stat(path)
	return isFile
}

func (s *search) isFolder(path string) bool {
	_, isFolder := s.stat(path)
	return isFolder
}

// real returns the path of a file without symbolic links, if it has one: /dev/stdin may not.
func (s *search) real(file string) (string, error) {
	resolved, err := s.Files.Realpath(file)
	if errors.Is(err, uv.ENOENT) || err == nil && resolved != file && !s.isFile(resolved) {
		return file, nil
	}
	return resolved, err
}

// extended returns the first file that is path with an extension, or "".
func (s *search) extended(path string) string {
	for _, extension := range s.extensions {
		if s.isFile(path + extension) {
			return path + extension
		}
	}
	return ""
}

// declaredMain returns the file that the field "main" leads to, or "".
func (s *search) declaredMain(m *manifest) string {
	if m == nil || m.main == "" {
		return ""
	}
	main := s.within(m.folder, m.main)
	if s.isFile(main) {
		return main
	}
	if file := s.extended(main); file != "" {
		return file
	}
	return s.extended(filepath.Join(main, "index"))
}

func (r *Resolver) within(folder, path string) string {
	if isRooted(path) {
		return r.Files.Abs(path)
	}
	return filepath.Join(r.Files.Abs(folder), path)
}

// cycleNote ends the message of a search that met a cycle of links.
func (s *search) cycleNote() string {
	if s.linkCycle == "" {
		return ""
	}
	return fmt.Sprintf(" (ELOOP: the symbolic links at '%s' form a cycle)", s.linkCycle)
}
