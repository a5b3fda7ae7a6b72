package gojaloop

// Everywhere stands for every folder or every address in a list of [Permissions].
const Everywhere = "*"

// Permissions say what scripts may touch. The zero value grants nothing, and a refusal
// is Node's ERR_ACCESS_DENIED. They put no bound on memory or processor time, and do not
// cover what the host's own functions and modules do.
type Permissions struct {
	// Read and Write list the folders in and below which scripts may read, and may
	// change things. Neither implies the other, and require needs Read. A path cannot
	// leave its folder by ".." or by a symbolic link.
	Read, Write []string
	// Network lists what scripts may listen on, connect to and send to: "HOST:PORT", in which
	// either part may be "*", or "unix:" and the absolute path of a socket or named pipe.
	// The check is of the address that is really used, so a name covers the addresses that the
	// system's resolver gives for it. A server that names no host needs "0.0.0.0:PORT". With
	// a grant of any host, scripts may look up any name.
	Network []string
	// ChildProcesses lets scripts start programs. These permissions do not restrict such a
	// program.
	ChildProcesses bool
	// Environment lets scripts learn of the machine and its user: the process's
	// variables, unless [Config.Env] replaces them, and what module os tells.
	Environment bool
	// Signals lets scripts listen for the process's signals, send signals, and
	// change priorities.
	Signals bool
}

// AllPermissions returns permissions that refuse nothing.
func AllPermissions() *Permissions {
	return &Permissions{
		Read: []string{Everywhere}, Write: []string{Everywhere}, Network: []string{Everywhere},
		ChildProcesses: true, Environment: true, Signals: true,
	}
}

// defaultPermissions grant every file, and nothing else.
func defaultPermissions() *Permissions {
	return &Permissions{Read: []string{Everywhere}, Write: []string{Everywhere}}
}
