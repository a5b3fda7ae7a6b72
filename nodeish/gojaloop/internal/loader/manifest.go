package loader

import (
	"bytes"
	"encoding/json"
	"path/filepath"
)

const manifestName = "package.json"

// A manifest is what resolution needs of a package.json.
type manifest struct {
	folder, name, main, format string
	exports, imports           target
}

func (m *manifest) path() string { return filepath.Join(m.folder, manifestName) }

// A target is a value below "exports" or "imports": nil, a string, a []target, a
// targetMap, or some other JSON value, which is invalid there.
type target any

// A targetMap keeps the order of its keys, since the first condition that holds wins.
type targetMap []targetEntry

type targetEntry struct {
	key   string
	value target
}

// decodeTarget reads a value of JSON that is known to be valid.
func decodeTarget(decoder *json.Decoder) target {
	token, _ := decoder.Token()
	switch token {
	case json.Delim('['):
		list := []target{}
		for decoder.More() {
			list = append(list, decodeTarget(decoder))
		}
		_, _ = decoder.Token()
		return list
	case json.Delim('{'):
		entries := targetMap{}
		for decoder.More() {
			key, _ := decodeTarget(decoder).(string)
			entries = append(entries, targetEntry{key, decodeTarget(decoder)})
		}
		_, _ = decoder.Token()
		return entries
	}
	return token
}

// manifestIn returns the manifest of folder, or nil if it has none that may be read.
func (r *Resolver) manifestIn(folder string) (*manifest, error) {
	if m, ok := r.manifests[folder]; ok {
		return m, nil
	}
	m := &manifest{folder: folder}
	data, err := r.Files.ReadFile(m.path())
	if err != nil {
		return nil, nil //nolint:nilerr,nilnil // whatever the reason, the search goes on
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), &fields); err != nil {
		reason := err.Error()
		if json.Valid(data) {
			reason = "it must hold an object"
		}
		return nil, failure("ERR_INVALID_PACKAGE_CONFIG", "Invalid package config %s: %s", m.path(), reason)
	}
	field := func(name string) target {
		decoder := json.NewDecoder(bytes.NewReader(fields[name]))
		decoder.UseNumber()
		return decodeTarget(decoder)
	}
	m.name, _ = field("name").(string)
	m.main, _ = field("main").(string)
	m.format, _ = field("type").(string)
	m.exports, m.imports = field("exports"), field("imports")
	if r.manifests == nil {
		r.manifests = map[string]*manifest{}
	}
	r.manifests[folder] = m
	return m, nil
}

// scopeOf returns the nearest manifest in or above folder, or nil.
func (r *Resolver) scopeOf(folder string) (m *manifest, err error) {
	m, known := r.scopes[folder]
	if known || filepath.Base(folder) == nodeModules || isAbsurd(folder) {
		return m, nil
	}
	if m, err = r.manifestIn(folder); m == nil && err == nil && filepath.Dir(folder) != folder {
		m, err = r.scopeOf(filepath.Dir(folder))
	}
	if err != nil {
		return nil, err
	}
	if r.scopes == nil {
		r.scopes = map[string]*manifest{}
	}
	r.scopes[folder] = m
	return m, nil
}

// FormatOf returns what a file's extension and package say that it is: [CommonJS],
// [Module], or [Ambiguous] if only its text can tell.
func (r *Resolver) FormatOf(file string) (Format, error) {
	switch filepath.Ext(file) {
	case ".mjs", ".mts":
		return Module, nil
	case ".cjs", ".cts":
		return CommonJS, nil
	case ".js", ".ts", "":
		m, err := r.scopeOf(filepath.Dir(file))
		if m != nil && (m.format == string(Module) || m.format == string(CommonJS)) {
			return Format(m.format), nil
		}
		return Ambiguous, err
	}
	return Ambiguous, nil
}
