package os

import "strings"

// The numbers are those of Microsoft's C library, which Node reports. A dash is a number without a name.
const (
	errorsFrom1 = `EPERM ENOENT ESRCH EINTR EIO ENXIO E2BIG ENOEXEC EBADF ECHILD EAGAIN ENOMEM EACCES EFAULT - EBUSY EEXIST EXDEV
		ENODEV ENOTDIR EISDIR EINVAL ENFILE EMFILE ENOTTY - EFBIG ENOSPC ESPIPE EROFS EMLINK EPIPE EDOM ERANGE - EDEADLK -
		ENAMETOOLONG ENOLCK ENOSYS ENOTEMPTY EILSEQ`
	errorsFrom100 = `EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EALREADY EBADMSG ECANCELED ECONNABORTED ECONNREFUSED ECONNRESET
		EDESTADDRREQ EHOSTUNREACH EIDRM EINPROGRESS EISCONN ELOOP EMSGSIZE ENETDOWN ENETRESET ENETUNREACH ENOBUFS ENODATA ENOLINK
		ENOMSG ENOPROTOOPT ENOSR ENOSTR ENOTCONN - ENOTSOCK ENOTSUP EOPNOTSUPP - EOVERFLOW - EPROTO EPROTONOSUPPORT EPROTOTYPE
		ETIME ETIMEDOUT ETXTBSY EWOULDBLOCK`
	signalsFrom1 = `SIGHUP SIGINT SIGQUIT SIGILL - - - SIGFPE SIGKILL - SIGSEGV - - - SIGTERM - - - - - SIGBREAK SIGABRT - - - - - SIGWINCH`
)

func errorNumbers(yield func(string, int) bool) {
	_ = count(errorsFrom1, 1, yield) && count(errorsFrom100, 100, yield)
}

func signalNumbers(yield func(string, int) bool) { count(signalsFrom1, 1, yield) }

func count(names string, first int, yield func(string, int) bool) bool {
	for i, name := range strings.Fields(names) {
		if name != "-" && !yield(name, first+i) {
			return false
		}
	}
	return true
}
