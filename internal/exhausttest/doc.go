// Package exhausttest has only tests. They run each public operation that takes a
// descriptor in a process that has none left.
package exhausttest
