package fs

import "golang.org/x/sys/unix"

var furtherConstants = []constant{{"O_DSYNC", unix.O_DSYNC}, {"O_NOATIME", unix.O_NOATIME}, {"O_DIRECT", unix.O_DIRECT}}
