//go:build !cgo

package syntax

// Go turns cgo off without a word if it finds no C compiler. This line fails to
// compile, so that the error names the cause.
const _ int = "ctxls needs a C compiler, such as gcc, and CGO_ENABLED=1"
