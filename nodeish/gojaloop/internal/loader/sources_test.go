package loader

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCacheSharesProgramsWithinItsLimit(t *testing.T) {
	a, b, edited := source{"a.js", "1", CommonJS}, source{"b.js", "1", CommonJS}, source{"a.js", "2", CommonJS}
	c := cache{limit: 2 * a.weight()}
	compiled := func(from source) *Program {
		program, err := c.compile(from)
		require.NoError(t, err)
		return program
	}
	firstA, firstB := compiled(a), compiled(b)
	assert.Same(t, firstA, compiled(a))
	assert.NotSame(t, firstA, compiled(edited))
	assert.Same(t, firstA, compiled(a))
	assert.NotSame(t, firstB, compiled(b), "it was used least lately")
	assert.Len(t, c.elements, 2)
}

func TestAbsurdInputIsRefusedQuickly(t *testing.T) {
	for _, opening := range []string{"(", "[", "!", "`${"} {
		_, err := compile(source{"a.mjs", strings.Repeat(opening, 5<<20), Module})
		assert.ErrorContains(t, err, "nested too deeply", opening)
	}
	assert.Empty(t, ModuleFolders(strings.Repeat("/a", 1<<20)))
}

// Whatever the text, the result is a program or an error that names the file.
func FuzzCompile(f *testing.F) {
	for _, text := range []string{
		"", "import a, * as b from 'c' with { type: 'json' }; export { a as 'x', b }; export * from 'd'",
		"export default class extends a { async *[b]() { for await (using c of super.d) yield* `${import('e')}` } }",
		"import from from 'from'; import {} from 'a'; export const { a, b: [c] } = await from / 2 / 1",
		`/[[a-z]--\q{b|}&&[^\p{RGI_Emoji}]](c)/dv; /[[/v`, "enum A { b } export import c = A.b; export = 1",
		"var __asyncGenerator = 1; async function* a() { return __asyncGenerator() }", "}); (function () {",
		"a: for await (b.c of d) for await (var [e] of f) continue a; for await (using g of h); for await (await using i of j) { using k = 1 }",
		"import('a', { with: {} }); a: function b() {} if (a) function c() {} /* import */",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, from := range []source{{"a.js", text, Script}, {"a.js", text, Ambiguous}, {"a.mjs", text, Module}, {"a.ts", text, Ambiguous}, {"a.cts", text, CommonJS}} {
			from.text = Text(text)
			if program, err := compile(from); err != nil {
				assert.ErrorContains(t, err, from.name)
				assert.NotContains(t, err.Error(), faultMessage)
			} else {
				assert.NotNil(t, program.Code)
			}
		}
	})
}
