package node

import "embed"

//go:embed */*.js
var sources embed.FS
