//go:build !uvgo_plain

#include "textflag.h"

// g.m follows the stack bounds, two guards, _panic and _defer.
#define G_M 48

TEXT ·runtimeM(SB), NOSPLIT, $0-8
	MOVD G_M(g), R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·Word(SB), NOSPLIT, $0-8
	JMP ·runtimeM(SB)
