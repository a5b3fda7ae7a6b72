module github.com/uvgo-dev/uvgo

go 1.26.0

require (
	github.com/stretchr/testify v1.12.1
	golang.org/x/net v0.64.0
)

require go.yaml.in/yaml/v3 v3.0.5 // indirect
