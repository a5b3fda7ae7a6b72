package cbridge

/*
#include "errcode.h"
*/
import "C"

// libuv's error codes, which differ between systems.
//
//nolint:revive,staticcheck // C's names
const (
	E2BIG           = C.UV_E2BIG
	EACCES          = C.UV_EACCES
	EADDRINUSE      = C.UV_EADDRINUSE
	EADDRNOTAVAIL   = C.UV_EADDRNOTAVAIL
	EAFNOSUPPORT    = C.UV_EAFNOSUPPORT
	EAGAIN          = C.UV_EAGAIN
	EAI_ADDRFAMILY  = C.UV_EAI_ADDRFAMILY
	EAI_AGAIN       = C.UV_EAI_AGAIN
	EAI_BADFLAGS    = C.UV_EAI_BADFLAGS
	EAI_BADHINTS    = C.UV_EAI_BADHINTS
	EAI_CANCELED    = C.UV_EAI_CANCELED
	EAI_FAIL        = C.UV_EAI_FAIL
	EAI_FAMILY      = C.UV_EAI_FAMILY
	EAI_MEMORY      = C.UV_EAI_MEMORY
	EAI_NODATA      = C.UV_EAI_NODATA
	EAI_NONAME      = C.UV_EAI_NONAME
	EAI_OVERFLOW    = C.UV_EAI_OVERFLOW
	EAI_PROTOCOL    = C.UV_EAI_PROTOCOL
	EAI_SERVICE     = C.UV_EAI_SERVICE
	EAI_SOCKTYPE    = C.UV_EAI_SOCKTYPE
	EALREADY        = C.UV_EALREADY
	EBADF           = C.UV_EBADF
	EBUSY           = C.UV_EBUSY
	ECANCELED       = C.UV_ECANCELED
	ECHARSET        = C.UV_ECHARSET
	ECONNABORTED    = C.UV_ECONNABORTED
	ECONNREFUSED    = C.UV_ECONNREFUSED
	ECONNRESET      = C.UV_ECONNRESET
	EDESTADDRREQ    = C.UV_EDESTADDRREQ
	EEXIST          = C.UV_EEXIST
	EFAULT          = C.UV_EFAULT
	EFBIG           = C.UV_EFBIG
	EFTYPE          = C.UV_EFTYPE
	EHOSTDOWN       = C.UV_EHOSTDOWN
	EHOSTUNREACH    = C.UV_EHOSTUNREACH
	EILSEQ          = C.UV_EILSEQ
	EINTR           = C.UV_EINTR
	EINVAL          = C.UV_EINVAL
	EIO             = C.UV_EIO
	EISCONN         = C.UV_EISCONN
	EISDIR          = C.UV_EISDIR
	ELOOP           = C.UV_ELOOP
	EMFILE          = C.UV_EMFILE
	EMLINK          = C.UV_EMLINK
	EMSGSIZE        = C.UV_EMSGSIZE
	ENAMETOOLONG    = C.UV_ENAMETOOLONG
	ENETDOWN        = C.UV_ENETDOWN
	ENETUNREACH     = C.UV_ENETUNREACH
	ENFILE          = C.UV_ENFILE
	ENOBUFS         = C.UV_ENOBUFS
	ENODATA         = C.UVGO_ENODATA
	ENODEV          = C.UV_ENODEV
	ENOENT          = C.UV_ENOENT
	ENOEXEC         = C.UVGO_ENOEXEC
	ENOMEM          = C.UV_ENOMEM
	ENONET          = C.UV_ENONET
	ENOPROTOOPT     = C.UV_ENOPROTOOPT
	ENOSPC          = C.UV_ENOSPC
	ENOSYS          = C.UV_ENOSYS
	ENOTCONN        = C.UV_ENOTCONN
	ENOTDIR         = C.UV_ENOTDIR
	ENOTEMPTY       = C.UV_ENOTEMPTY
	ENOTSOCK        = C.UV_ENOTSOCK
	ENOTSUP         = C.UV_ENOTSUP
	ENOTTY          = C.UV_ENOTTY
	ENXIO           = C.UV_ENXIO
	EOF             = C.UV_EOF
	EOVERFLOW       = C.UV_EOVERFLOW
	EPERM           = C.UV_EPERM
	EPIPE           = C.UV_EPIPE
	EPROTO          = C.UV_EPROTO
	EPROTONOSUPPORT = C.UV_EPROTONOSUPPORT
	EPROTOTYPE      = C.UV_EPROTOTYPE
	ERANGE          = C.UV_ERANGE
	EREMOTEIO       = C.UV_EREMOTEIO
	EROFS           = C.UV_EROFS
	ESHUTDOWN       = C.UV_ESHUTDOWN
	ESOCKTNOSUPPORT = C.UV_ESOCKTNOSUPPORT
	ESPIPE          = C.UV_ESPIPE
	ESRCH           = C.UV_ESRCH
	ETIMEDOUT       = C.UV_ETIMEDOUT
	ETXTBSY         = C.UV_ETXTBSY
	EUNATCH         = C.UVGO_EUNATCH
	EXDEV           = C.UV_EXDEV
	UNKNOWN         = C.UV_UNKNOWN
)

// ErrorName is uv_err_name_r. The form without a buffer leaks on unknown codes.
func ErrorName(code int) string {
	var buf [64]C.char
	return C.GoString(C.uv_err_name_r(C.int(code), &buf[0], C.size_t(len(buf))))
}

// ErrorText is uv_strerror_r.
func ErrorText(code int) string {
	var buf [128]C.char
	return C.GoString(C.uv_strerror_r(C.int(code), &buf[0], C.size_t(len(buf))))
}

// TranslateSystemError is uv_translate_sys_error.
func TranslateSystemError(errno uintptr) int { return int(C.uv_translate_sys_error(C.int(errno))) }
