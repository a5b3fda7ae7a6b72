//go:build cgo && !(linux && (amd64 || arm64))

package cbridge

// CanSendDirect says whether [SendDirect] exists on this system.
const CanSendDirect = false

// SendDirect is never called where CanSendDirect is false.
func SendDirect(int, []byte) int { return ENOSYS }
