package uv

import (
	"syscall"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// libuv's error codes. Their numbers differ between systems; their names and
// what they match do not. The end of a stream is [io.EOF].
//
//nolint:revive,staticcheck // the names that libuv and Node use
const (
	E2BIG           Errno = cbridge.E2BIG
	EACCES          Errno = cbridge.EACCES
	EADDRINUSE      Errno = cbridge.EADDRINUSE
	EADDRNOTAVAIL   Errno = cbridge.EADDRNOTAVAIL
	EAFNOSUPPORT    Errno = cbridge.EAFNOSUPPORT
	EAGAIN          Errno = cbridge.EAGAIN
	EAI_ADDRFAMILY  Errno = cbridge.EAI_ADDRFAMILY
	EAI_AGAIN       Errno = cbridge.EAI_AGAIN
	EAI_BADFLAGS    Errno = cbridge.EAI_BADFLAGS
	EAI_BADHINTS    Errno = cbridge.EAI_BADHINTS
	EAI_CANCELED    Errno = cbridge.EAI_CANCELED
	EAI_FAIL        Errno = cbridge.EAI_FAIL
	EAI_FAMILY      Errno = cbridge.EAI_FAMILY
	EAI_MEMORY      Errno = cbridge.EAI_MEMORY
	EAI_NODATA      Errno = cbridge.EAI_NODATA
	EAI_NONAME      Errno = cbridge.EAI_NONAME
	EAI_OVERFLOW    Errno = cbridge.EAI_OVERFLOW
	EAI_PROTOCOL    Errno = cbridge.EAI_PROTOCOL
	EAI_SERVICE     Errno = cbridge.EAI_SERVICE
	EAI_SOCKTYPE    Errno = cbridge.EAI_SOCKTYPE
	EALREADY        Errno = cbridge.EALREADY
	EBADF           Errno = cbridge.EBADF
	EBUSY           Errno = cbridge.EBUSY
	ECANCELED       Errno = cbridge.ECANCELED
	ECHARSET        Errno = cbridge.ECHARSET
	ECONNABORTED    Errno = cbridge.ECONNABORTED
	ECONNREFUSED    Errno = cbridge.ECONNREFUSED
	ECONNRESET      Errno = cbridge.ECONNRESET
	EDESTADDRREQ    Errno = cbridge.EDESTADDRREQ
	EEXIST          Errno = cbridge.EEXIST
	EFAULT          Errno = cbridge.EFAULT
	EFBIG           Errno = cbridge.EFBIG
	EFTYPE          Errno = cbridge.EFTYPE
	EHOSTDOWN       Errno = cbridge.EHOSTDOWN
	EHOSTUNREACH    Errno = cbridge.EHOSTUNREACH
	EILSEQ          Errno = cbridge.EILSEQ
	EINTR           Errno = cbridge.EINTR
	EINVAL          Errno = cbridge.EINVAL
	EIO             Errno = cbridge.EIO
	EISCONN         Errno = cbridge.EISCONN
	EISDIR          Errno = cbridge.EISDIR
	ELOOP           Errno = cbridge.ELOOP
	EMFILE          Errno = cbridge.EMFILE
	EMLINK          Errno = cbridge.EMLINK
	EMSGSIZE        Errno = cbridge.EMSGSIZE
	ENAMETOOLONG    Errno = cbridge.ENAMETOOLONG
	ENETDOWN        Errno = cbridge.ENETDOWN
	ENETUNREACH     Errno = cbridge.ENETUNREACH
	ENFILE          Errno = cbridge.ENFILE
	ENOBUFS         Errno = cbridge.ENOBUFS
	ENODATA         Errno = cbridge.ENODATA
	ENODEV          Errno = cbridge.ENODEV
	ENOENT          Errno = cbridge.ENOENT
	ENOEXEC         Errno = cbridge.ENOEXEC
	ENOMEM          Errno = cbridge.ENOMEM
	ENONET          Errno = cbridge.ENONET
	ENOPROTOOPT     Errno = cbridge.ENOPROTOOPT
	ENOSPC          Errno = cbridge.ENOSPC
	ENOSYS          Errno = cbridge.ENOSYS
	ENOTCONN        Errno = cbridge.ENOTCONN
	ENOTDIR         Errno = cbridge.ENOTDIR
	ENOTEMPTY       Errno = cbridge.ENOTEMPTY
	ENOTSOCK        Errno = cbridge.ENOTSOCK
	ENOTSUP         Errno = cbridge.ENOTSUP
	ENOTTY          Errno = cbridge.ENOTTY
	ENXIO           Errno = cbridge.ENXIO
	EOVERFLOW       Errno = cbridge.EOVERFLOW
	EPERM           Errno = cbridge.EPERM
	EPIPE           Errno = cbridge.EPIPE
	EPROTO          Errno = cbridge.EPROTO
	EPROTONOSUPPORT Errno = cbridge.EPROTONOSUPPORT
	EPROTOTYPE      Errno = cbridge.EPROTOTYPE
	ERANGE          Errno = cbridge.ERANGE
	EREMOTEIO       Errno = cbridge.EREMOTEIO
	EROFS           Errno = cbridge.EROFS
	ESHUTDOWN       Errno = cbridge.ESHUTDOWN
	ESOCKTNOSUPPORT Errno = cbridge.ESOCKTNOSUPPORT
	ESPIPE          Errno = cbridge.ESPIPE
	ESRCH           Errno = cbridge.ESRCH
	ETIMEDOUT       Errno = cbridge.ETIMEDOUT
	ETXTBSY         Errno = cbridge.ETXTBSY
	EUNATCH         Errno = cbridge.EUNATCH
	EXDEV           Errno = cbridge.EXDEV
	UNKNOWN         Errno = cbridge.UNKNOWN
)

// syscallTwins holds the codes that package syscall names on every system.
var syscallTwins = map[Errno]syscall.Errno{
	E2BIG:           syscall.E2BIG,
	EACCES:          syscall.EACCES,
	EADDRINUSE:      syscall.EADDRINUSE,
	EADDRNOTAVAIL:   syscall.EADDRNOTAVAIL,
	EAFNOSUPPORT:    syscall.EAFNOSUPPORT,
	EAGAIN:          syscall.EAGAIN,
	EALREADY:        syscall.EALREADY,
	EBADF:           syscall.EBADF,
	EBUSY:           syscall.EBUSY,
	ECANCELED:       syscall.ECANCELED,
	ECONNABORTED:    syscall.ECONNABORTED,
	ECONNREFUSED:    syscall.ECONNREFUSED,
	ECONNRESET:      syscall.ECONNRESET,
	EDESTADDRREQ:    syscall.EDESTADDRREQ,
	EEXIST:          syscall.EEXIST,
	EFAULT:          syscall.EFAULT,
	EFBIG:           syscall.EFBIG,
	EHOSTDOWN:       syscall.EHOSTDOWN,
	EHOSTUNREACH:    syscall.EHOSTUNREACH,
	EILSEQ:          syscall.EILSEQ,
	EINTR:           syscall.EINTR,
	EINVAL:          syscall.EINVAL,
	EIO:             syscall.EIO,
	EISCONN:         syscall.EISCONN,
	EISDIR:          syscall.EISDIR,
	ELOOP:           syscall.ELOOP,
	EMFILE:          syscall.EMFILE,
	EMLINK:          syscall.EMLINK,
	EMSGSIZE:        syscall.EMSGSIZE,
	ENAMETOOLONG:    syscall.ENAMETOOLONG,
	ENETDOWN:        syscall.ENETDOWN,
	ENETUNREACH:     syscall.ENETUNREACH,
	ENFILE:          syscall.ENFILE,
	ENOBUFS:         syscall.ENOBUFS,
	ENODEV:          syscall.ENODEV,
	ENOENT:          syscall.ENOENT,
	ENOEXEC:         syscall.ENOEXEC,
	ENOMEM:          syscall.ENOMEM,
	ENOPROTOOPT:     syscall.ENOPROTOOPT,
	ENOSPC:          syscall.ENOSPC,
	ENOSYS:          syscall.ENOSYS,
	ENOTCONN:        syscall.ENOTCONN,
	ENOTDIR:         syscall.ENOTDIR,
	ENOTEMPTY:       syscall.ENOTEMPTY,
	ENOTSOCK:        syscall.ENOTSOCK,
	ENOTSUP:         syscall.ENOTSUP,
	ENOTTY:          syscall.ENOTTY,
	ENXIO:           syscall.ENXIO,
	EOVERFLOW:       syscall.EOVERFLOW,
	EPERM:           syscall.EPERM,
	EPIPE:           syscall.EPIPE,
	EPROTO:          syscall.EPROTO,
	EPROTONOSUPPORT: syscall.EPROTONOSUPPORT,
	EPROTOTYPE:      syscall.EPROTOTYPE,
	ERANGE:          syscall.ERANGE,
	EROFS:           syscall.EROFS,
	ESHUTDOWN:       syscall.ESHUTDOWN,
	ESOCKTNOSUPPORT: syscall.ESOCKTNOSUPPORT,
	ESPIPE:          syscall.ESPIPE,
	ESRCH:           syscall.ESRCH,
	ETIMEDOUT:       syscall.ETIMEDOUT,
	ETXTBSY:         syscall.ETXTBSY,
	EXDEV:           syscall.EXDEV,
}
