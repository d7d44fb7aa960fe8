// Package harness checks the prefixes that ctxls predicts against the requests
// that the real harnesses send.
//
//	go test -tags conformance -timeout 1h ./conformance/harness [-seeds N] [-update]
//
// installs the harnesses and runs them. With -update it records what they sent in
// testdata, with every word of the vendors' own left out. Without the build tag,
// the tests replay those records and need no harness.
package harness
