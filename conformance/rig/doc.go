// Package rig runs real coding-agent harnesses and SDKs against a mock
// provider, so that tests can compare what ctxls predicts with what is sent.
//
// A test binary calls [Install] while it still has a network, then [Isolate],
// which restarts it in a network namespace that has only loopback. From there
// it starts a [Mock] and calls [Harness.Run]. Running needs Linux, with
// unshare and ip on the PATH.
package rig
