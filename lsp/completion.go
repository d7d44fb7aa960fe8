package lsp

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/preview"
	"github.com/ctxls/ctxls/internal/rules"
	"github.com/ctxls/ctxls/internal/tokens"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

// Each pattern matches the line up to the cursor, and captures what is typed so
// far. They go by the line alone, because a half-typed file has no tree.
var (
	rulePattern   = pattern(`ctxls:\s*ignore(?:-file)?\s+(?:[a-z-]+[ ,]+)*([a-z-]*)$`)
	modelPattern  = pattern(`(?i)\bmodel(?:_?name|_?id)?["']?\s*[:=]\s*(["'])?(?:[a-z_]+[:/])?([\w.-]*)$`)
	importPattern = pattern(`(?:^|\s)@([^\s@]*)$`)
	filePattern   = pattern(`(?i)(?:file|path|memory|skills|discover)["']?\s*[:=]\s*(?:\[(?:[^\]]*,)?\s*)?["']?([^\s"',{}\[\]]*)$`)
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// maxContext bounds the work on a very long line.
const maxContext = 512

func (s *server) completion(params *protocol.CompletionParams) []protocol.CompletionItem {
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil
	}
	p := d.project
	cursor := p.encoding.offset(d.lines(), params.Position)
	typed, items := p.candidates(d, d.text[max(d.lines().Start(d.lines().At(cursor)), cursor-maxContext):cursor])
	at := p.encoding.span(d.lines(), cursor-len(typed), cursor)
	for i := range items {
		items[i].TextEdit = &protocol.TextEdit{Range: at, NewText: items[i].Label}
	}
	return items
}

// candidates are what may take the place of the text that is typed.
func (p *project) candidates(d *document, line string) (typed string, items []protocol.CompletionItem) {
	if m := rulePattern().FindStringSubmatch(line); m != nil {
		for _, rule := range rules.All() {
			items = append(items, protocol.CompletionItem{Label: rule.Name, Kind: protocol.CompletionItemKindEnumMember, Detail: protocol.NewOptional(rule.Summary)})
		}
		return m[1], items
	}
	if d.name != config.FileName && !p.relevant(d) {
		return "", nil
	}
	// In code, only a string can be a model id.
	if m := modelPattern().FindStringSubmatch(line); m != nil && (m[1] != "" || !workspace.IsSource(d.name)) {
		return m[2], p.modelItems()
	}
	paths := filePattern
	if preview.IsMarkdown(d.name) {
		paths = importPattern
	} else if tree.SyntaxOf(d.name) == tree.FrontMatter {
		return "", nil
	}
	if m := paths().FindStringSubmatch(line); m != nil {
		dir, base := path.Split(m[1])
		return base, p.fileItems(path.Join(path.Dir(d.name), dir), d.name)
	}
	return "", nil
}

func (p *project) modelItems() (items []protocol.CompletionItem) {
	for _, id := range p.result.Models.IDs() {
		item := protocol.CompletionItem{Label: id, Kind: protocol.CompletionItemKindValue}
		if model, _ := p.result.Models.Lookup(id); model.MinCacheTokens > 0 {
			item.Detail.Set("caches from " + tokens.Format(model.MinCacheTokens, true) + " tokens")
		}
		items = append(items, item)
	}
	return items
}

func (p *project) fileItems(dir, self string) (items []protocol.CompletionItem) {
	v := p.View()
	for _, entry := range v.ReadDir(dir) {
		switch name := path.Join(dir, entry.Name); {
		case entry.Name == ".git" || name == self || strings.ContainsAny(entry.Name, "\r\n"):
		case v.IsDir(name):
			items = append(items, protocol.CompletionItem{Label: entry.Name + "/", Kind: protocol.CompletionItemKindFolder})
		default:
			items = append(items, protocol.CompletionItem{Label: entry.Name, Kind: protocol.CompletionItemKindFile})
		}
	}
	return items
}
