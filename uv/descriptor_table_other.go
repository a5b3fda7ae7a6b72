//go:build !linux

package uv

func growDescriptorTable() {}
