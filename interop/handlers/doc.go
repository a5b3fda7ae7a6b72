// Package handlers tests that routers, middleware and handlers which were written for
// net/http run on nodehttp unchanged. Each test runs against both servers.
package handlers
