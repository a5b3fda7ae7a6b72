#include "textflag.h"

TEXT ·transfer(SB), NOSPLIT, $0-56
	MOVQ    call+0(FP), AX
	MOVLQSX fd+8(FP), DI
	MOVQ    p_base+16(FP), SI
	MOVQ    p_len+24(FP), DX
	MOVQ    flags+40(FP), R10
	XORL    R8, R8            // no address
	XORL    R9, R9
	SYSCALL
	MOVQ    AX, ret+48(FP)
	RET
