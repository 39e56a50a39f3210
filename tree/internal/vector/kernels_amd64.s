#include "textflag.h"

// func addAVX2(sum, row []float32)
TEXT ·addAVX2(SB), NOSPLIT, $0-48
	MOVQ sum_base+0(FP), DI
	MOVQ sum_len+8(FP), CX
	MOVQ row_base+24(FP), SI

block:
	VMOVUPS (DI), Y0
	VMOVUPS 32(DI), Y1
	VMOVUPS 64(DI), Y2
	VMOVUPS 96(DI), Y3
	VADDPS  (SI), Y0, Y0
	VADDPS  32(SI), Y1, Y1
	VADDPS  64(SI), Y2, Y2
	VADDPS  96(SI), Y3, Y3
	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	ADDQ    $128, DI
	ADDQ    $128, SI
	SUBQ    $32, CX
	JNZ     block
	VZEROUPPER
	RET

// func dotsAVX2(into []int32, query []int16, rows []int8)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-72
	MOVQ into_base+0(FP), DI
	MOVQ into_len+8(FP), DX
	MOVQ rows_base+48(FP), SI

row:
	MOVQ  query_base+24(FP), BX
	MOVQ  query_len+32(FP), CX
	VPXOR Y0, Y0, Y0

block:
	VPMOVSXBW (SI), Y1
	VPMOVSXBW 16(SI), Y2
	VPMADDWD  (BX), Y1, Y1
	VPMADDWD  32(BX), Y2, Y2
	VPADDD    Y1, Y2, Y1
	VPADDD    Y1, Y0, Y0
	ADDQ      $32, SI
	ADDQ      $64, BX
	SUBQ      $32, CX
	JNZ       block

	// Add up the eight lanes.
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPADDD       X1, X0, X0
	VMOVD        X0, (DI)
	ADDQ         $4, DI
	DECQ         DX
	JNZ          row
	VZEROUPPER
	RET
