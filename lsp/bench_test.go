package lsp

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func instructions(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, "## Step %d\n\nRun `make check-%d` before you commit, and keep each change small.\n", i, i)
		fmt.Fprintf(&text, "Reviewers of package %d expect a test for each bug, and a note on why it came about.\n\n", i)
	}
	return text.String()
}

// BenchmarkKeystroke times an edit, its diagnostics, and then one request.
func BenchmarkKeystroke(b *testing.B) {
	for _, size := range []int{5_600, 56_000, 560_000} {
		e := start(b, setup{files: map[string]string{"CLAUDE.md": instructions(size)}})
		e.open("CLAUDE.md")
		agent := e.agents("CLAUDE.md")[0]
		at := e.at("CLAUDE.md", "Step")
		at["range"] = protocol.Range{End: protocol.Position{Line: 50}}
		for _, request := range []struct {
			method string
			params object
		}{
			{"textDocument/diagnostic", at},
			{"textDocument/hover", at},
			{"textDocument/codeAction", at},
			{"textDocument/inlayHint", at},
			{"textDocument/codeLens", at},
			{methodPreview, object{"agent": agent.ID}},
			{"workspace/textDocumentContent", object{"uri": agent.PreviewURI}},
		} {
			b.Run(fmt.Sprintf("%dB/%s", size, request.method), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					e.splice("CLAUDE.md", 3, 9, fmt.Sprintf("%06d", i%1e6))
					e.call(request.method, request.params, nil)
				}
			})
		}
	}
}
