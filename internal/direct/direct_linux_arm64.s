#include "textflag.h"

TEXT ·transfer(SB), NOSPLIT, $0-56
	MOVD call+0(FP), R8
	MOVW fd+8(FP), R0
	MOVD p_base+16(FP), R1
	MOVD p_len+24(FP), R2
	MOVD flags+40(FP), R3
	MOVD ZR, R4            // no address
	MOVD ZR, R5
	SVC
	MOVD R0, ret+48(FP)
	RET
