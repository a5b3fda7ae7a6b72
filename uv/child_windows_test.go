package uv_test

func playSystemRole(role string, _ []string) (exitCode int) { panic("unknown role " + role) }
