package cluster

func countFree(most int) int { return most }

// mostReserved is zero, because Windows has no limit that connections could reach.
func mostReserved() int { return 0 }
