//go:build !amd64

package vector

// Add adds the start of row to sum.
func Add(sum, row []float32) { addPlain(sum, row) }

// Dots fills into with the products of query and each row of its length.
func Dots(into []int32, query []int16, rows []int8) { dotsPlain(into, query, rows) }
