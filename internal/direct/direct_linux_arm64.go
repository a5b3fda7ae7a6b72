package direct

import "syscall"

const sysEpollWait = syscall.SYS_EPOLL_PWAIT // there is no plain one
