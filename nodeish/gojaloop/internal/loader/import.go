package loader

import (
	"path/filepath"
	"strings"
)

const (
	// BuiltinPrefix starts the URL of a built-in module.
	BuiltinPrefix = "node:"
	notFound      = "ERR_MODULE_NOT_FOUND"
)

// Resolve returns the URL that specifier means in the module at the URL parent. That of
// a file has no symbolic link in it. A missing file is an error only if mustExist is set.
func (r *Resolver) Resolve(specifier, parent string, mustExist bool) (string, error) {
	l := lookup{r, "import", parent}
	if path, err := FilePath(parent); err == nil {
		l.importer = path
	}
	url, err := l.locate(specifier, parent)
	if err != nil || schemeOf(url) != "file" {
		return url, err
	}
	path, err := FilePath(url)
	if err != nil {
		return "", err
	}
	location, suffix := splitSuffix(url)
	s := search{Resolver: r}
	isFile, isFolder := s.stat(path)
	switch {
	case isFile && !strings.HasSuffix(location, "/"):
		path, err = s.real(path)
		return FileURL(path) + suffix, err
	case !mustExist:
		return FileURL(path) + suffix, nil
	case s.denial != nil:
		return "", s.denial
	case isFolder:
		return "", failure("ERR_UNSUPPORTED_DIR_IMPORT", "Directory import '%s' is not supported resolving ES modules%s", path, l.from())
	}
	return "", failure(notFound, "Cannot find module '%s'%s%s", path, l.from(), s.cycleNote())
}

func isReference(specifier string) bool {
	return IsRelative(specifier) || strings.HasPrefix(specifier, "/")
}

func (l lookup) locate(specifier, parent string) (string, error) {
	if scheme := schemeOf(specifier); scheme != "" {
		return scheme + specifier[len(scheme):], nil
	}
	if schemeOf(parent) != "file" && (isReference(specifier) || !l.IsBuiltin(specifier)) {
		return "", typeFailure("ERR_UNSUPPORTED_RESOLVE_REQUEST",
			`Failed to resolve module specifier "%s" from "%s": Invalid relative URL or base scheme is not hierarchical.`, specifier, parent)
	}
	if isReference(specifier) {
		return joinURL(parent, specifier), nil
	}
	folder := filepath.Dir(l.importer)
	if !strings.HasPrefix(specifier, "#") {
		return l.inPackages(specifier, folder)
	}
	m, err := l.scopeOf(folder)
	if err != nil {
		return "", err
	}
	return l.imported(m, specifier)
}

// FindManifest returns the path of the package.json at the root of the package that a bare
// specifier names, or else of the nearest to what it leads to. It returns "" if there is none.
func (r *Resolver) FindManifest(specifier, parent string) (string, error) {
	var m *manifest
	name, _, isPackage := splitPackage(specifier)
	if isPackage && schemeOf(specifier) == "" && !isRooted(specifier) && name[0] != '#' {
		importer, err := FilePath(parent)
		if err != nil {
			return "", err
		}
		root, err := lookup{r, "import", importer}.packageRoot(name, filepath.Dir(importer))
		if err != nil {
			return "", err
		}
		if m, err = r.manifestIn(root); m == nil {
			return "", err
		}
		return m.path(), nil
	}
	if filepath.IsAbs(specifier) {
		specifier = FileURL(specifier)
	}
	url, err := r.Resolve(specifier, parent, false)
	if err != nil {
		return "", err
	}
	path, err := FilePath(url)
	if err != nil {
		return "", err
	}
	if m, err = r.scopeOf(filepath.Dir(path)); m == nil {
		return "", err
	}
	return m.path(), nil
}
