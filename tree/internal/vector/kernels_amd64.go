package vector

import "golang.org/x/sys/cpu"

// Add adds the start of row to sum.
func Add(sum, row []float32) {
	if !cpu.X86.HasAVX2 || len(sum) == 0 || len(sum)%Block != 0 {
		addPlain(sum, row)
		return
	}
	addAVX2(sum, row[:len(sum):len(row)])
}

// Dots fills into with the products of query and each row of its length.
func Dots(into []int32, query []int16, rows []int8) {
	if !cpu.X86.HasAVX2 || len(into) == 0 || len(query) == 0 || len(query)%Block != 0 {
		dotsPlain(into, query, rows)
		return
	}
	dotsAVX2(into, query, rows[:len(into)*len(query):len(rows)])
}

//go:noescape
func addAVX2(sum, row []float32)

//go:noescape
func dotsAVX2(into []int32, query []int16, rows []int8)
