package loader

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uvgo-dev/uvgo/nodeish/gojaloop/internal/host"
)

// A lookup is one question to a package's "exports" or "imports". Its answers are URLs.
type lookup struct {
	*Resolver
	condition string // "require" or "import"
	importer  string // the file that asks, for messages; may be empty
}

const invalidTarget = "ERR_INVALID_PACKAGE_TARGET"

// errNoCondition means that none of a target's conditions holds, so that the next is tried.
var errNoCondition = errors.New("no condition holds")

func (l lookup) from() string {
	if l.importer == "" {
		return ""
	}
	return " imported from " + l.importer
}

// exported resolves subpath, which is "." or starts with "./".
func (l lookup) exported(m *manifest, subpath string) (string, error) {
	entries, _ := m.exports.(targetMap)
	isSubpath := func(e targetEntry) bool { return strings.HasPrefix(e.key, ".") }
	if !slices.ContainsFunc(entries, isSubpath) {
		entries = targetMap{{".", m.exports}}
	} else if slices.ContainsFunc(entries, func(e targetEntry) bool { return !isSubpath(e) }) {
		return "", failure("ERR_INVALID_PACKAGE_CONFIG",
			`Invalid package config %s%s. "exports" cannot contain some keys starting with '.' and some not.`, m.path(), l.from())
	}
	if url, err := l.match(m, entries, subpath); url != "" || err != nil {
		return url, err
	}
	if subpath == "." {
		return "", failure("ERR_PACKAGE_PATH_NOT_EXPORTED", `No "exports" main defined in %s%s`, m.path(), l.from())
	}
	return "", failure("ERR_PACKAGE_PATH_NOT_EXPORTED", `Package subpath '%s' is not defined by "exports" in %s%s`, subpath, m.path(), l.from())
}

// imported resolves a name that starts with "#". m may be nil.
func (l lookup) imported(m *manifest, name string) (string, error) {
	if name == "#" || strings.HasSuffix(name, "/") {
		return "", typeFailure("ERR_INVALID_MODULE_SPECIFIER", `Invalid module "%s" is not a valid internal imports specifier name%s`, name, l.from())
	}
	where := ""
	if m != nil {
		entries, _ := m.imports.(targetMap)
		if url, err := l.match(m, entries, name); url != "" || err != nil {
			return url, err
		}
		where = " in package " + m.path()
	}
	return "", typeFailure("ERR_PACKAGE_IMPORT_NOT_DEFINED", `Package import specifier "%s" is not defined%s%s`, name, where, l.from())
}

// A match is the entry that a request has chosen.
type match struct {
	lookup
	manifest *manifest
	key      string
	star     string // what the key's "*" stands for; empty if it has none
}

// match resolves request by its own entry, or else by the most specific pattern. It
// returns "" if the package does not offer it.
func (l lookup) match(m *manifest, entries targetMap, request string) (string, error) {
	best, longest := match{lookup: l, manifest: m}, -1
	var value target
	for _, e := range entries {
		prefix, suffix, isPattern := strings.Cut(e.key, "*")
		if !isPattern && e.key == request && !strings.HasSuffix(request, "/") {
			best.key, best.star, value = e.key, "", e.value
			break
		}
		fits := isPattern && !strings.Contains(suffix, "*") && len(request) >= len(e.key) &&
			strings.HasPrefix(request, prefix) && strings.HasSuffix(request, suffix)
		if fits && (len(prefix) > longest || len(prefix) == longest && len(e.key) > len(best.key)) {
			best.key, best.star, value, longest = e.key, request[len(prefix):len(request)-len(suffix)], e.value, len(prefix)
		}
	}
	url, err := best.resolve(value)
	if errors.Is(err, errNoCondition) {
		return "", nil
	}
	return url, err
}

func (m match) resolve(value target) (string, error) {
	switch value := value.(type) {
	case nil:
		return "", nil
	case string:
		return m.resolveText(value)
	case []target:
		return m.firstValid(value)
	case targetMap:
		return m.firstCondition(value)
	}
	return "", m.invalid(value)
}

func (m match) firstValid(fallbacks []target) (string, error) {
	if len(fallbacks) == 0 {
		return "", nil
	}
	last := errNoCondition
	for _, each := range fallbacks {
		url, err := m.resolve(each)
		if errors.Is(err, errNoCondition) {
			continue
		}
		if e, ok := errors.AsType[*host.Error](err); url != "" || err != nil && (!ok || e.Code != invalidTarget) {
			return url, err
		}
		last = err
	}
	return "", last
}

func (m match) firstCondition(conditions targetMap) (string, error) {
	if slices.ContainsFunc(conditions, func(e targetEntry) bool { return e.key != "" && strings.Trim(e.key, digits) == "" }) {
		return "", failure("ERR_INVALID_PACKAGE_CONFIG", `Invalid package config %s%s. "exports" cannot contain numeric property keys.`, m.manifest.path(), m.from())
	}
	for _, e := range conditions {
		// "node-addons" does not hold, since no addon can be loaded.
		if e.key == "default" || e.key == "node" || e.key == "module-sync" || e.key == m.condition {
			if url, err := m.resolve(e.value); !errors.Is(err, errNoCondition) {
				return url, err
			}
		}
	}
	return "", errNoCondition
}

func (m match) field() string {
	if strings.HasPrefix(m.key, "#") {
		return "imports"
	}
	return "exports"
}

func (m match) resolveText(text string) (string, error) {
	filled := text
	if m.star != "" {
		filled = strings.ReplaceAll(text, "*", m.star)
	}
	inside, isInside := strings.CutPrefix(text, "./")
	switch {
	case !isInside && m.field() == "imports" && !IsRelative(text) && !strings.HasPrefix(text, "/") && schemeOf(text) == "":
		return m.inPackages(filled, m.manifest.folder)
	case !isInside || leavesPackage(inside):
		return "", m.invalid(text)
	case leavesPackage(m.star):
		return "", typeFailure("ERR_INVALID_MODULE_SPECIFIER", `Invalid module "%s" request is not a valid match in pattern "%s" for the "%s" resolution of %s%s`,
			strings.Replace(m.key, "*", m.star, 1), m.key, m.field(), m.manifest.path(), m.from())
	}
	return joinURL(FileURL(m.manifest.path()), filled), nil
}

func leavesPackage(path string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' }), func(segment string) bool {
		segment = percentDecode(segment)
		return segment == "." || segment == ".." || strings.EqualFold(segment, nodeModules)
	})
}

func (m match) invalid(value target) error {
	shown, _ := json.Marshal(value)
	hint := ""
	if text, ok := value.(string); ok && m.field() == "exports" && !strings.HasPrefix(text, "./") {
		hint = `; targets must start with "./"`
	}
	if m.key == "." {
		return failure(invalidTarget, `Invalid "exports" main target %s defined in the package config %s%s%s`, shown, m.manifest.path(), m.from(), hint)
	}
	return failure(invalidTarget, `Invalid "%s" target %s defined for '%s' in the package config %s%s%s`, m.field(), shown, m.key, m.manifest.path(), m.from(), hint)
}

// ownExport resolves a package's reference to itself from folder, or returns "".
func (l lookup) ownExport(name, subpath, folder string) (string, error) {
	m, err := l.scopeOf(folder)
	if m == nil || m.exports == nil || m.name != name {
		return "", err
	}
	return l.exported(m, subpath)
}

// inPackages resolves a bare specifier as an ES module in folder does.
func (l lookup) inPackages(specifier, folder string) (string, error) {
	if l.IsBuiltin(specifier) {
		return BuiltinPrefix + specifier, nil
	}
	name, subpath, ok := splitPackage(specifier)
	if !ok {
		return "", typeFailure("ERR_INVALID_MODULE_SPECIFIER", `Invalid module "%s" is not a valid package name%s`, specifier, l.from())
	}
	if url, err := l.ownExport(name, subpath, folder); url != "" || err != nil {
		return url, err
	}
	root, err := l.packageRoot(name, folder)
	if err != nil {
		return "", err
	}
	m, err := l.manifestIn(root)
	switch {
	case err != nil:
		return "", err
	case m != nil && m.exports != nil:
		return l.exported(m, subpath)
	case subpath != ".":
		return joinURL(FileURL(filepath.Join(root, manifestName)), subpath), nil
	}
	s := search{Resolver: l.Resolver, extensions: []string{".js", ".json", ".node"}}
	main := s.declaredMain(m)
	if main == "" {
		main = s.extended(filepath.Join(root, "index"))
	}
	if main == "" {
		return "", failure(notFound, "Cannot find package '%s'%s%s", filepath.Join(root, "index.js"), l.from(), s.cycleNote())
	}
	return FileURL(main), nil
}

func (l lookup) packageRoot(name, folder string) (string, error) {
	s := search{Resolver: l.Resolver}
	for each := range upward(folder) {
		if root := filepath.Join(each, nodeModules, name); s.isFolder(root) {
			return root, nil
		}
	}
	return "", failure(notFound, "Cannot find package '%s'%s%s", name, l.from(), s.cycleNote())
}
