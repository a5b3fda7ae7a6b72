module github.com/uvgo-dev/uvgo/examples/hiredis

go 1.26.0

require (
	github.com/stretchr/testify v1.12.1
	github.com/uvgo-dev/uvgo v0.0.0
)

require go.yaml.in/yaml/v3 v3.0.5 // indirect

replace github.com/uvgo-dev/uvgo => ../../
