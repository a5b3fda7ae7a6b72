//go:build !uvgo_plain

#include "textflag.h"

TEXT ·call(SB), NOSPLIT, $0-48
	MOVD number+0(FP), R8
	MOVW fd+8(FP), R0
	MOVD items+16(FP), R1
	MOVD count+24(FP), R2
	MOVD flags+32(FP), R3
	MOVD ZR, R4
	MOVD ZR, R5
	SVC
	MOVD R0, ret+40(FP)
	RET
