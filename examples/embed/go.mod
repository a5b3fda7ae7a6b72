module github.com/uvgo-dev/uvgo/examples/embed

go 1.26.0

ignore node_modules

require (
	github.com/dop251/goja v0.0.0-20261118204651-8dfece3d1e1d
	github.com/stretchr/testify v1.12.1
	github.com/uvgo-dev/uvgo v0.0.0
	github.com/uvgo-dev/uvgo/nodeish/gojaloop v0.0.0
)

require (
	github.com/andybalholm/brotli v1.3.0 // indirect
	github.com/bits-and-blooms/bitset v1.20.0 // indirect
	github.com/dlclark/regexp2/v2 v2.11.0 // indirect
	github.com/dop251/goja_nodejs v0.0.0-20260212111938-1f56ff5bcf14 // indirect
	github.com/evanw/esbuild v0.28.2 // indirect
	github.com/go-sourcemap/sourcemap v2.1.4+incompatible // indirect
	github.com/google/pprof v0.0.0-20240727154555-813a5fbdbec8 // indirect
	github.com/klauspost/compress v1.20.4 // indirect
	github.com/nlnwa/whatwg-url v0.6.2 // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/crypto v0.60.0 // indirect
	golang.org/x/net v0.64.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace (
	github.com/uvgo-dev/uvgo => ../../
	github.com/uvgo-dev/uvgo/nodeish/gojaloop => ../../nodeish/gojaloop
)
