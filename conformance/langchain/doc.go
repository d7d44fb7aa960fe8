// Package langchain checks what ctxls predicts for LangChain and DeepAgents
// programs against the requests that the real packages send.
//
// Each file in testdata is a program with the shape of its request, and the same
// again after each fix that ctxls offers for it. A shape has names, sizes and
// markers but none of the packages' text. A plain go test replays the recordings.
// This installs the packages and runs every program against a mock provider:
//
//	go test -tags conformance -timeout 30m ./conformance/langchain [-update]
package langchain
