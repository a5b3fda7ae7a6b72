// Package interop holds the tests that run uvgo against other people's libraries.
// It is a module of its own, so that those libraries are no user's dependency.
package interop
