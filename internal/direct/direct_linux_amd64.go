package direct

import "syscall"

const sysEpollWait = syscall.SYS_EPOLL_WAIT
