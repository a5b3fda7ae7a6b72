package loopcore

// Local returns the loop's one T, which create makes on first use. It is how a
// module shares state among everything of its own on one loop.
func Local[T any](c *Core, create func() *T) *T {
	key := (*T)(nil)
	if value, ok := c.locals[key]; ok {
		return value.(*T)
	}
	if c.locals == nil {
		c.locals = map[any]any{}
	}
	value := create()
	c.locals[key] = value
	return value
}
