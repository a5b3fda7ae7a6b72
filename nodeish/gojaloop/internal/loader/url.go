package loader

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// net/url refuses much that is an ordinary specifier, such as a lone "%", and escapes other
// bytes than Node does. Modules need only file: and data: URLs.

const (
	digits    = "0123456789"
	isWindows = os.PathSeparator == '\\'
)

// schemeOf returns the scheme of a URL in lower case, or "" if text is no URL.
func schemeOf(text string) string {
	scheme, _, ok := strings.Cut(text, ":")
	scheme = strings.ToLower(scheme)
	if !ok || scheme == "" || scheme[0] < 'a' || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz+-."+digits) != "" {
		return ""
	}
	return scheme
}

// FileURL returns the URL of an absolute path.
func FileURL(file string) string {
	var url strings.Builder
	file = filepath.ToSlash(file)
	switch {
	case isWindows && strings.HasPrefix(file, "//"):
		url.WriteString("file:")
	case strings.HasPrefix(file, "/"):
		url.WriteString("file://")
	default:
		url.WriteString("file:///")
	}
	for _, b := range []byte(file) {
		if b <= ' ' || b >= '~' || strings.IndexByte("\"#%<>?[\\]^`{|}", b) >= 0 {
			fmt.Fprintf(&url, "%%%02X", b)
		} else {
			url.WriteByte(b)
		}
	}
	return url.String()
}

// splitSuffix parts a URL ahead of its query or fragment.
func splitSuffix(url string) (location, suffix string) {
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		return url[:i], url[i:]
	}
	return url, ""
}

// splitFileURL returns the host and the escaped path of a file: URL.
func splitFileURL(url string) (server, location string) {
	location, _ = splitSuffix(strings.ReplaceAll(url[len("file:"):], `\`, "/"))
	if rest, ok := strings.CutPrefix(location, "//"); ok {
		if server, location, _ = strings.Cut(rest, "/"); isWindows && filepath.VolumeName(server) != "" {
			server, location = "", rest
		}
	}
	return server, "/" + strings.TrimPrefix(location, "/")
}

// FilePath returns the path that a file: URL names. That of a folder keeps its last separator.
func FilePath(url string) (string, error) {
	if schemeOf(url) != "file" {
		return "", typeFailure("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file")
	}
	server, location := splitFileURL(url)
	if lower := strings.ToLower(location); strings.Contains(lower, "%2f") || isWindows && strings.Contains(lower, "%5c") {
		return "", typeFailure("ERR_INVALID_MODULE_SPECIFIER", `Invalid module "%s" must not include encoded "/" or "\" characters`, location)
	}
	file := percentDecode(location)
	switch isRemote := server != "" && server != "localhost"; {
	case isRemote && !isWindows:
		return "", typeFailure("ERR_INVALID_FILE_URL_HOST", `File URL host must be "localhost" or empty: %s`, url)
	case isRemote:
		file = "//" + server + file
	case isWindows && filepath.VolumeName(file[1:]) != "":
		file = file[1:]
	}
	_, last := path.Split(file)
	file = filepath.Clean(file)
	if (last == "" || last == "." || last == "..") && !os.IsPathSeparator(file[len(file)-1]) {
		file += string(os.PathSeparator)
	}
	return file, nil
}

// joinURL resolves a path reference against a file: URL, and leaves its dots to [FilePath].
func joinURL(base, reference string) string {
	server, location := splitFileURL(base)
	switch {
	case strings.HasPrefix(reference, "//"):
		return "file:" + reference
	case !strings.HasPrefix(reference, "/"):
		location, _ = path.Split(location)
	case isWindows && filepath.VolumeName(reference[1:]) == "":
		location = strings.TrimSuffix("/"+filepath.VolumeName(location[1:]), "/")
	default:
		location = ""
	}
	return "file://" + server + location + reference
}

// percentDecode leaves a "%" that starts no escape as it is.
func percentDecode(text string) string {
	decoded := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '%' && i+2 < len(text) {
			if longer, err := hex.AppendDecode(decoded, []byte(text[i+1:i+3])); err == nil {
				decoded, i = longer, i+2
				continue
			}
		}
		decoded = append(decoded, text[i])
	}
	return string(decoded)
}

// ReadDataURL returns the media type and the text of a data: URL.
func ReadDataURL(url string) (mediaType, text string, err error) {
	url, _, _ = strings.Cut(url, "#")
	header, body, ok := strings.Cut(strings.TrimPrefix(url, "data:"), ",")
	header, text = strings.ToLower(header), percentDecode(body)
	if strings.HasSuffix(header, ";base64") {
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
		text, ok = string(data), ok && err == nil
	}
	if !ok {
		return "", "", typeFailure("ERR_INVALID_URL", "Invalid URL: %s", url)
	}
	mediaType, _, _ = strings.Cut(header, ";")
	return strings.TrimSpace(mediaType), text, nil
}
