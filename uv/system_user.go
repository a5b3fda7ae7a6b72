package uv

import (
	"math"
	"strconv"

	"github.com/uvgo-dev/uvgo/internal/cbridge"
)

// A User is an account (uv_passwd_t). Unlike package os/user, it has the shell.
type User struct {
	Name           string
	UID, GID       int    // -1 on Windows
	Shell, HomeDir string // Windows has no shell
}

// A Group is a Unix group (uv_group_t). Unlike package os/user, it has the
// members.
type Group struct {
	Name    string
	GID     int
	Members []string // without the users whose primary group it is
}

// CurrentUser returns the account of the effective user (uv_os_get_passwd).
// Like the lookups, it may block on a directory service, and any goroutine may
// call it.
func CurrentUser() (User, error) {
	user, code := cbridge.CurrentUser()
	return User(user), opError("get current user", "", accountError(code))
}

// LookupUser returns an account (uv_os_get_passwd2), or fails with [ENOENT]. It
// fails with [ENOSYS] before libuv 1.45, and with [ENOTSUP] on Windows.
func LookupUser(uid int) (User, error) {
	user, err := lookupAccount("look up user", uid, cbridge.LookupUser)
	return User(user), err
}

// LookupGroup is like [LookupUser], for a group (uv_os_get_group).
func LookupGroup(gid int) (Group, error) {
	group, err := lookupAccount("look up group", gid, cbridge.LookupGroup)
	return Group(group), err
}

func lookupAccount[T any](op string, id int, find func(uint32) (T, int)) (entry T, err error) {
	code := cbridge.EINVAL
	if id >= 0 && uint64(id) <= math.MaxUint32 {
		entry, code = find(uint32(id))
	}
	return entry, opError(op, strconv.Itoa(id), accountError(code))
}

func accountError(code int) error {
	if Errno(code) == ENOENT {
		return firstError(shortage(), ENOENT)
	}
	return errorOf(code)
}
