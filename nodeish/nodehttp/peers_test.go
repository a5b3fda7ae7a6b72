package nodehttp_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/nodetrace"
	"github.com/uvgo-dev/uvgo/internal/uvtest"
	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/nodehttp"
	"github.com/uvgo-dev/uvgo/nodeish/stream"
)

func startNode(t *testing.T, args ...string) (addr string) {
	cmd := nodetrace.Tool(t, "node", append([]string{"testdata/server.js"}, args...)...)
	stdout := uvtest.Must(cmd.StdoutPipe())
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	uvtest.Must(fmt.Fscanln(stdout, &addr))
	return "127.0.0.1:" + addr
}

// An identity is httptest's certificate, as a config for both sides and as a file.
type identity struct {
	config *tls.Config
	file   string
}

func newIdentity(t *testing.T) identity {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	config := &tls.Config{Certificates: server.TLS.Certificates, RootCAs: x509.NewCertPool(), NextProtos: []string{"h2", "http/1.1"}}
	config.RootCAs.AddCert(server.Certificate())
	key := uvtest.Must(x509.MarshalPKCS8PrivateKey(config.Certificates[0].PrivateKey))
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	file := filepath.Join(uvtest.TempDir(t), "identity.pem")
	must(os.WriteFile(file, append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	return identity{config, file}
}

func eachScheme(t *testing.T, f func(t *testing.T, scheme string, id identity)) {
	id := newIdentity(t)
	for _, scheme := range []string{"http", "https"} {
		t.Run(scheme, func(t *testing.T) { f(t, scheme, id) })
	}
}

func serveScheme(t *testing.T, scheme string, id identity) (url string) {
	var o options
	if scheme == "https" {
		o.Net.TLS = id.config
	}
	return scheme + "://" + serve(t, o, routes).addr
}

func TestServesNetHTTP(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string, id identity) {
		url := serveScheme(t, scheme, id)
		client := &http.Client{Transport: &http.Transport{TLSClientConfig: id.config.Clone(), ForceAttemptHTTP2: true}}
		defer client.CloseIdleConnections()
		body := noise(8 << 20)
		for _, source := range []io.Reader{bytes.NewReader(body), io.MultiReader(bytes.NewReader(body))} {
			res := uvtest.Must(client.Post(url+"/echo", "", source))
			assert.True(t, bytes.Equal(body, uvtest.Must(io.ReadAll(res.Body))))
		}
		res := uvtest.Must(client.Get(url + "/chunks"))
		assert.Equal(t, "onetwo", string(uvtest.Must(io.ReadAll(res.Body))))
		assert.Equal(t, "2", res.Trailer.Get("Sum"))
		assert.WithinDuration(t, time.Now(), uvtest.Must(http.ParseTime(res.Header.Get("Date"))), time.Minute)
	})
}

func TestServesCurl(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string, id identity) {
		url := serveScheme(t, scheme, id)
		curl := func(input string, args ...string) string {
			cmd := nodetrace.Tool(t, "curl", append([]string{"-sS", "--noproxy", "*", "--cacert", id.file}, args...)...)
			cmd.Stdin = strings.NewReader(input)
			return string(uvtest.Must(cmd.Output()))
		}
		assert.Equal(t, "/a 1,onetwo 0,later 0,", curl("", "-w", " %{num_connects},", url+"/a", url+"/chunks", url+"/later"))
		assert.Equal(t, "onetwo", curl("", "--http1.0", url+"/chunks"))
		assert.Contains(t, curl("", "--head", url+"/abc"), "Content-Length: 4\r\n")
		body := string(noise(900 << 10))
		assert.True(t, body+"|" == curl(body, "--expect100-timeout", "600", "-T", "-", url+"/collect"))
	})
}

func TestServesNode(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string, id identity) {
		output := uvtest.Must(nodetrace.Tool(t, "node", "testdata/client.js", serveScheme(t, scheme, id), id.file).Output())
		assert.Equal(t, "200 /a {} false\n200 onetwo {\"sum\":\"2\"} true\n200  {} true\n200 upload|7 {} true\n", string(output))
	})
}

// checkClient runs the client against a server that behaves as routes does.
func checkClient(t *testing.T, url string, id identity) {
	var o clientOptions
	o.Net.TLS = id.config
	withClient(t, o, func(_ *nodeish.Runtime, client *nodehttp.Client) {
		assert.Equal(t, "200 /a", text(client.Get(url+"/a")))
		assert.Equal(t, "200 ", text(client.Do(url+"/a", requestOptions{Method: "head"}, nil)))
		assert.Equal(t, "200 onetwo", text(client.Get(url+"/chunks")))
		body := noise(2 << 20)
		assert.True(t, "200 "+string(body) == text(client.Do(url+"/echo", requestOptions{Method: "PUT"}, body)))

		req := uvtest.Must(client.Open(url+"/echo", requestOptions{Method: "PUT", Header: field("Expect", "100-continue")}).Await())
		req.OnContinue(func() { must(req.SendString("asked for")) })
		assert.Equal(t, "200 asked for", text(req.Response()))
		assert.Equal(t, strings.HasPrefix(url, "https"), uvtest.Must(req.Response().Await()).Socket().TLS() != nil)
	})
}

func TestAsksNetHTTP(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string, id identity) {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/echo":
				uvtest.Must(w.Write(uvtest.Must(io.ReadAll(r.Body))))
			case "/chunks":
				fmt.Fprint(w, "one")
				must(http.NewResponseController(w).Flush())
				fmt.Fprint(w, "two")
			default:
				fmt.Fprint(w, r.URL.Path)
			}
		}))
		defer server.Close()
		if scheme == "https" {
			server.TLS = id.config
			server.StartTLS()
		} else {
			server.Start()
		}
		checkClient(t, server.URL, id)
	})
}

func TestAsksNode(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string, id identity) {
		args := map[string][]string{"https": {id.file}}[scheme]
		url := scheme + "://" + startNode(t, args...)
		checkClient(t, url, id)
		withClient(t, clientOptions{}, func(_ *nodeish.Runtime, client *nodehttp.Client) {
			res, err := client.Get(url + "/chunks").Await()
			if scheme == "https" {
				assert.ErrorAs(t, err, new(*tls.CertificateVerificationError))
			} else if assert.NoError(t, err) {
				text(nodeish.Resolved(res.Socket().Runtime(), res))
				assert.Equal(t, field("Sum", "2"), res.Trailer())
			}
		})
	})
}

const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
	access_log off; client_max_body_size 0;
	client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
	upstream ours { server %s; keepalive 2; }
	server {
		listen %s; ssl_certificate %q; ssl_certificate_key %[3]q;
		location / { proxy_pass http://ours; proxy_http_version 1.1; proxy_set_header Connection ""; }
	}
}`

// Both sides are tested at once: our client asks nginx, which asks our server.
func TestThroughNginx(t *testing.T) {
	eachScheme(t, func(t *testing.T, scheme string, id identity) {
		dir := uvtest.TempDir(t)
		t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+"/usr/sbin")
		cmd := nodetrace.Tool(t, "nginx", "-p", dir, "-e", "stderr", "-c", "nginx.conf")
		// nginx stops uploading when the response begins, so this echo reads first.
		backend := serve(t, options{}, nodehttp.Async(func(req *request, res *response) error {
			if req.Target != "/echo" {
				routes(req, res)
				return nil
			}
			return res.Send(uvtest.Must(stream.ReadAll(req.Body(), 8<<20).Await()))
		}))
		free := uvtest.Must(net.Listen("tcp", "127.0.0.1:0"))
		addr := free.Addr().String()
		listen := addr + map[string]string{"https": " ssl"}[scheme]
		must(os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, backend.addr, listen, id.file), 0o600))
		must(free.Close())
		require.NoError(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() })
		require.Eventually(t, func() bool {
			_, err := os.Stat(filepath.Join(dir, "nginx.pid")) // written once it listens
			return err == nil
		}, 30*time.Second, 5*time.Millisecond)
		checkClient(t, scheme+"://"+addr, id)
	})
}
