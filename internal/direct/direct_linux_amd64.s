//go:build !uvgo_plain

#include "textflag.h"

TEXT ·call(SB), NOSPLIT, $0-48
	MOVQ    number+0(FP), AX
	MOVLQSX fd+8(FP), DI
	MOVQ    items+16(FP), SI
	MOVQ    count+24(FP), DX
	MOVQ    flags+32(FP), R10
	XORL    R8, R8
	XORL    R9, R9
	SYSCALL
	MOVQ    AX, ret+40(FP)
	RET
