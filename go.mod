module github.com/uvgo-dev/uvgo

go 1.26
