package nodehttp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/uvgo-dev/uvgo/nodeish/http1"
)

func hasBody(r *http.Request) bool { return r.Body != nil && r.Body != http.NoBody }

// bodyLength returns how long a request's body must be, or -1 if it is to be chunked.
func bodyLength(r *http.Request) int64 {
	if r.ContentLength <= 0 || slices.Contains(r.TransferEncoding, "chunked") {
		return http1.UnknownLength
	}
	return r.ContentLength
}

// fromGoRequest describes the head that net/http would send.
func fromGoRequest(r *http.Request) (rawURL string, options RequestOptions, err error) {
	switch {
	case r.URL == nil || r.URL.Host == "":
		return "", options, errors.New("nodehttp: the request has no URL, or one with no host")
	case r.Body == nil && r.ContentLength > 0:
		return "", options, fmt.Errorf("%w: the request has no Body", ErrContentLength)
	}
	host, err := httpguts.PunycodeHostPort(cmp.Or(r.Host, r.URL.Host))
	if err != nil || !httpguts.ValidHostHeader(host) {
		return "", options, fmt.Errorf("%w: Host has a character that is not allowed", ErrInvalidHead)
	}
	options = RequestOptions{Method: r.Method, Target: r.URL.RequestURI(), Header: Header{{"Host", host}}}
	if r.Method == http.MethodConnect && r.URL.Path == "" {
		options.Target = cmp.Or(r.URL.Opaque, host)
	}
	header := &options.Header
	if _, set := r.Header["User-Agent"]; !set {
		header.Add("User-Agent", "Go-http-client/1.1") // some services refuse a request that has none
	}
	for _, f := range fromGoHeader(r.Header) {
		kind := kindOf(f.Name)
		if kind != hostField && !kind.frames() && f.Name != "Trailer" && f != (Field{Name: "User-Agent"}) {
			*header = append(*header, f)
		}
	}
	if r.Close && !http1.HasToken(header.Get("Connection"), "close") {
		header.Add("Connection", "close")
	}
	switch length := bodyLength(r); {
	case !hasBody(r):
	case length > 0:
		header.Add("Content-Length", strconv.FormatInt(length, 10))
	case len(r.Trailer) > 0:
		names := slices.Sorted(maps.Keys(r.Trailer))
		if slices.ContainsFunc(names, func(name string) bool { return !http1.ValidToken(name) || kindOf(name).frames() }) {
			return "", options, fmt.Errorf("%w: Trailer has a name that is not allowed", ErrInvalidHead)
		}
		header.Add("Trailer", strings.Join(names, ","))
	}
	return (&url.URL{Scheme: r.URL.Scheme, Host: r.URL.Host}).String(), options, nil
}

// fromGoHeader orders the fields by name.
func fromGoHeader(header http.Header) (fields Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			fields.Add(name, textproto.TrimString(value))
		}
	}
	return fields
}

func goHeader(fields Header) http.Header {
	header := make(http.Header, len(fields))
	for _, f := range fields {
		header.Add(f.Name, f.Value)
	}
	return header
}

// toGoResponse gives the response an empty body.
func toGoResponse(res *ClientResponse, r *http.Request) *http.Response {
	header := goHeader(res.Header())
	out := &http.Response{
		Status: strings.TrimSpace(strconv.Itoa(res.Status) + " " + res.Reason), StatusCode: res.Status,
		Proto: res.Proto, Header: header, Body: http.NoBody, ContentLength: res.length,
		Close: !res.keepsAlive && !res.upgraded, Uncompressed: res.Decompressed(), Request: r, TLS: res.socket.TLS(),
	}
	out.ProtoMajor, out.ProtoMinor, _ = http.ParseHTTPVersion(res.Proto) // the decoder has checked it
	if res.request.method == http.MethodHead {
		out.ContentLength = http1.UnknownLength
		if length, ok := http1.ParseLength(header.Get("Content-Length")); ok {
			out.ContentLength = length
		}
	}
	if out.ProtoAtLeast(1, 1) && hasToken(header["Connection"], "close") {
		delete(header, "Connection")
	}
	if header["Transfer-Encoding"] != nil { // the client accepts no other coding
		out.TransferEncoding, out.Trailer = []string{"chunked"}, announcedTrailer(header)
		delete(header, "Transfer-Encoding")
		delete(header, "Trailer")
	}
	return out
}

// announcedTrailer returns the names in the Trailer field, with no values, or nil.
func announcedTrailer(header http.Header) (trailer http.Header) {
	for _, name := range trailerNames(header) {
		if trailer == nil {
			trailer = http.Header{}
		}
		trailer[name] = nil
	}
	return trailer
}
