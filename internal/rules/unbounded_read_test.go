package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

func TestUnboundedRead(t *testing.T) {
	file := func(tokens int) *workspace.File { return &workspace.File{Text: words(tokens).Text} }
	for _, test := range []struct {
		read facts.Read
		want string
	}{
		{facts.Read{Kind: facts.ToolRead, What: "f.read()", By: "view"}, "warning: `f.read()` lets `view` return a whole file"},
		{facts.Read{Kind: facts.ToolRead, File: file(100)}, ""},
		{facts.Read{Kind: facts.HookRead}, "however large it grows"},
		{facts.Read{Kind: facts.ImportRead, File: file(12_000)}, "about 12,000 tokens"},
		{facts.Read{Kind: facts.ImportRead, File: file(9000)}, ""},
		{facts.Read{Kind: facts.ImportRead}, ""},
		{facts.Read{Kind: facts.RaisedLimit, Default: 100}, "warning: This read removes the cap"},
		{facts.Read{Kind: facts.RaisedLimit, Default: 100, Limit: 5000}, "info: This read raises the cap on one call from 100 to 5,000"},
		{facts.Read{Kind: facts.RaisedLimit, Default: 100, Limit: 50}, ""},
	} {
		test.read.Origin = origin("read")
		expect(t, test.want, findings("unbounded-read", &facts.Set{Reads: []facts.Read{test.read}}), test.want)
	}
}

func TestOrderIsPlacedInItsFile(t *testing.T) {
	const text = `prompt = "Always read whole files."`
	set := &facts.Set{Instructions: []facts.Instruction{{Span: assemble.Span{Path: "a.py", Start: 9, End: len(text)}, Quoted: true}}}
	found := findings("unbounded-read", set, "a.py", text)
	if len(found) != 1 || text[found[0].Start:found[0].End] != "read whole files" || found[0].Fixes[0].Edits[0].Span != found[0].Span {
		t.Errorf("got %+v", found)
	}
}
