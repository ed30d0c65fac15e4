package mixed

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// The criterion calls BLAS and LAPACK on views of its own storage, since a fit
// takes microseconds and package mat's condition estimates would outweigh it.

func matrix(rows, columns int) blas64.General {
	stride := max(columns, 1) // BLAS wants one even for no columns
	return blas64.General{Rows: rows, Cols: columns, Stride: stride, Data: make([]float64, rows*stride)}
}

func rowOf(m blas64.General, i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

// part returns a view of rows i to k and columns j to l, without the ends.
func part(m blas64.General, i, k, j, l int) blas64.General {
	return blas64.General{Rows: k - i, Cols: l - j, Stride: m.Stride, Data: m.Data[min(i*m.Stride+j, len(m.Data)):]}
}

// upper returns a view of the upper triangle of the first n rows and columns.
func upper(m blas64.General, n int) blas64.Triangular {
	return blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: n, Stride: m.Stride, Data: m.Data}
}

func vector(data []float64) blas64.Vector { return blas64.Vector{N: len(data), Inc: 1, Data: data} }
