package handlers

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	coder "github.com/coder/websocket"
	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/internal/uvtest"
)

func echoMessages(w http.ResponseWriter, r *http.Request) {
	conn, err := (&websocket.Upgrader{EnableCompression: true}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	for {
		kind, message, err := conn.ReadMessage()
		if err != nil || conn.WriteMessage(kind, message) != nil {
			return
		}
	}
}

func checkEcho(t *testing.T, url string) {
	conn, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(url, "http"), nil)
	require.NoError(t, err)
	defer conn.Close()
	for _, sent := range []string{"short", strings.Repeat("long", 250_000)} {
		require.NoError(t, conn.WriteMessage(websocket.TextMessage, []byte(sent)))
		_, got, err := conn.ReadMessage()
		require.NoError(t, err)
		assert.True(t, sent == string(got))
	}
	require.NoError(t, conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")))
	_, _, err = conn.ReadMessage()
	assert.True(t, websocket.IsCloseError(err, websocket.CloseNormalClosure), err)
}

func TestGorillaWebSocket(t *testing.T) {
	onBoth(t, func(t *testing.T, serve serveFunc) {
		url := serve(http.HandlerFunc(echoMessages))
		checkEcho(t, url)
		res, _ := get(url)
		assert.Equal(t, http.StatusBadRequest, res.StatusCode)
	})
}

func TestCoderWebSocket(t *testing.T) {
	onBoth(t, func(t *testing.T, serve serveFunc) {
		checkEcho(t, serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			conn := uvtest.Must(coder.Accept(w, r, nil))
			defer func() { _ = conn.CloseNow() }() // it may be closed already
			conn.SetReadLimit(1 << 20)
			for {
				kind, message, err := conn.Read(r.Context())
				if err != nil || conn.Write(r.Context(), kind, message) != nil {
					return
				}
			}
		})))
	})
}

func TestChi(t *testing.T) {
	onBoth(t, func(t *testing.T, serve serveFunc) {
		lines, left := make(chan string), make(chan struct{})
		router := chi.NewRouter()
		// Its wrapper of a ResponseWriter hijacks only if that has all of net/http's methods.
		router.Use(middleware.RequestLogger(silentLog{}), middleware.Recoverer, middleware.RequestID, middleware.Compress(5))
		router.Get("/users/{name}", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/plain")
			uvtest.Must(io.Copy(w, strings.NewReader(chi.URLParam(r, "name"))))
		})
		router.With(middleware.Timeout(time.Millisecond)).Get("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		router.Get("/panic", func(http.ResponseWriter, *http.Request) { panic("oops") })
		router.Get("/events", events(lines, left))
		router.Get("/socket", echoMessages)
		root := serve(router)

		res, body := get(root + "/users/ann")
		assert.Equal(t, "ann", body)
		assert.True(t, res.Uncompressed)
		for target, want := range map[string]int{"/slow": 504, "/panic": 500, "/missing": 404} {
			res, _ = get(root + target)
			assert.Equal(t, want, res.StatusCode, target)
		}
		checkEvents(t, root+"/events", lines, left)
		checkEcho(t, root+"/socket")
	})
}

type silentLog struct{}

func (silentLog) NewLogEntry(*http.Request) middleware.LogEntry   { return silentLog{} }
func (silentLog) Write(int, int, http.Header, time.Duration, any) {}
func (silentLog) Panic(any, []byte)                               {}

func TestGin(t *testing.T) {
	gin.SetMode(gin.TestMode)
	onBoth(t, func(t *testing.T, serve serveFunc) {
		lines, left := make(chan string), make(chan struct{})
		router := gin.New()
		router.Use(gin.RecoveryWithWriter(io.Discard))
		router.POST("/users/:name", func(c *gin.Context) {
			var user struct {
				Age int `binding:"required"`
			}
			if c.BindJSON(&user) == nil {
				c.JSON(http.StatusCreated, gin.H{"name": c.Param("name"), "age": user.Age, "from": c.ClientIP()})
			}
		})
		router.GET("/panic", func(*gin.Context) { panic("oops") })
		router.GET("/socket", gin.WrapF(echoMessages))
		router.GET("/events", func(c *gin.Context) {
			defer close(left)
			c.Writer.Flush()
			c.Stream(func(io.Writer) bool { // until CloseNotify
				select {
				case line := <-lines:
					c.SSEvent("", line)
				case <-c.Request.Context().Done():
				}
				return true
			})
		})
		root := serve(router)

		res, body := fetch(http.MethodPost, root+"/users/ann", strings.NewReader(`{"age": 7}`))
		assert.Equal(t, http.StatusCreated, res.StatusCode)
		assert.JSONEq(t, `{"name": "ann", "age": 7, "from": "127.0.0.1"}`, body)
		res, _ = fetch(http.MethodPost, root+"/users/ann", strings.NewReader(`{}`))
		assert.Equal(t, http.StatusBadRequest, res.StatusCode)
		res, _ = get(root + "/panic")
		assert.Equal(t, http.StatusInternalServerError, res.StatusCode)
		checkEvents(t, root+"/events", lines, left)
		checkEcho(t, root+"/socket")
	})
}
