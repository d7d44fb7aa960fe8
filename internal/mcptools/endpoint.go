package mcptools

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An endpoint is a link to a server over HTTP.
type endpoint struct {
	launch
	sse bool
	// done ends the requests that the SDK makes outside any caller's context.
	done context.Context

	mu      sync.Mutex
	failure error // of the latest request
}

func newEndpoint(ctx context.Context, l launch, sse bool) *endpoint {
	return &endpoint{launch: l, sse: sse, done: ctx}
}

func (e *endpoint) transport() mcp.Transport {
	client := &http.Client{Transport: e}
	if e.sse {
		return &mcp.SSEClientTransport{Endpoint: e.URL, HTTPClient: client}
	}
	return &mcp.StreamableClientTransport{Endpoint: e.URL, HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true}
}

// RoundTrip adds the configured headers, and notes why a request failed. The SDK
// follows no redirect to another origin, so the headers go nowhere else.
func (e *endpoint) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	context.AfterFunc(e.done, cancel)
	req = req.Clone(ctx)
	for name, value := range e.Headers {
		req.Header.Set(name, value)
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if req.Method == http.MethodDelete { // only ends the session
		return resp, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case err != nil:
		e.failure = unreachable(err)
	case resp.StatusCode >= http.StatusMultipleChoices:
		e.failure = statusError(resp.StatusCode)
	default:
		e.failure = nil
	}
	return resp, err
}

func (e *endpoint) close(error) error {
	if u, err := url.Parse(e.URL); err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("has no valid http or https URL")
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.failure
}

// unreachable names the cause without the address, which may come from a variable.
func unreachable(err error) error {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("could not be reached: its host name did not resolve")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("could not be reached: its certificate is not trusted")
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("could not be reached: %w", errno)
	}
	return errors.New("could not be reached")
}

// A statusError is an HTTP status that is not success.
type statusError int

func (s statusError) Error() string {
	text := fmt.Sprintf("answered HTTP %d %s", int(s), http.StatusText(int(s)))
	if s == http.StatusUnauthorized || s == http.StatusForbidden {
		text += "; ctxls sends the configured headers and cannot sign in with OAuth"
	}
	return text
}

func (s statusError) suggestsOtherProtocol() bool {
	return s == http.StatusBadRequest || s == http.StatusNotFound || s == http.StatusMethodNotAllowed
}
