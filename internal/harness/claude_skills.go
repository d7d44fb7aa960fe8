package harness

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/tokens"
)

// A listing is a skill or a command in Claude Code's catalogue.
type listing struct {
	skill
	// label is the name, with the front matter's own in brackets if that differs.
	label  string
	hidden bool
}

func (c *claude) readSkills() []listing {
	var found, commands []listing
	folders := append(c.home(".claude"), inEach(reversed(c.repository()), ".claude")...)
	for _, dir := range folders {
		found = append(found, c.skillsIn(dir+"/skills", "")...)
		commands = append(commands, c.commandsIn(dir+"/commands", "")...)
	}
	for _, dir := range folders {
		c.checkStraySkills(dir+"/skills", found)
	}
	slices.SortStableFunc(commands, func(a, b listing) int { return compareLocale(a.name, b.name) })

	var listed []listing
	seen := map[string]bool{}
	for _, l := range append(found, commands...) {
		if seen[l.name] || seen["/"+l.doc.File.Path] {
			continue
		}
		seen[l.name], seen["/"+l.doc.File.Path] = true, true
		switch c.settings.get("skillOverrides", l.name).Text() {
		case "off", "user-invocable-only":
			l.hidden = true
		case "name-only":
			l.description = ""
		}
		if !l.hidden {
			listed = append(listed, l)
		}
	}
	return listed
}

// skillsIn reads the skills of a folder. A plugin's have a namespace.
func (s *session) skillsIn(dir, namespace string) []listing {
	var found []listing
	for _, e := range s.view.ReadDir(dir) {
		if p := s.readPage(path.Join(dir, e.Name, skillFile), claudeFrontMatter); p != nil {
			found = append(found, s.listingOf(p, namespace, e.Name, "Skill"))
		}
	}
	slices.SortStableFunc(found, func(a, b listing) int { return compareLocale(a.name, b.name) })
	return found
}

func (s *session) commandsIn(dir, namespace string) []listing {
	var found []listing
	for _, file := range s.filesIn(dir, ".md") {
		name := strings.TrimSuffix(file, ".md")
		if path.Base(file) == skillFile {
			name = path.Dir(file)
		} else if s.view.IsFile(path.Join(path.Dir(file), skillFile)) {
			continue // it belongs to that skill
		}
		if p := s.readPage(file, claudeFrontMatter); p != nil {
			name = strings.ReplaceAll(strings.TrimPrefix(name, dir+"/"), "/", ":")
			l := s.listingOf(p, namespace, name, "Custom command")
			if namespace == "" {
				l.label = l.name
			}
			found = append(found, l)
		}
	}
	return found
}

func (s *session) listingOf(p *page, namespace, name, fallback string) listing {
	s.instruct(body(p.doc))
	l := listing{skill: skill{page: p, name: namespace + name}, label: namespace + name}
	if own := p.text("name"); own != "" && own != name && !strings.ContainsFunc(own, unicode.IsSpace) {
		l.label += " (" + namespace + own + ")"
	}
	l.hidden = p.fields.Get("disable-model-invocation").IsTrue() || len(globsOf(p.fields.Get("paths"))) > 0 && isConditional(p.fields)
	if p.unreadable() {
		s.loseToSyntax(facts.Ignored, p, "the model never sees the description")
	}
	description := cmp.Or(trimScript(p.fields.Get("description").Scalar()), openingLine(p), fallback)
	if when := p.text("when_to_use"); when != "" {
		description += " - " + when
	}
	description = oneLine(description)
	if l.description = shorten(description, claudeDescriptionLimit, "…"); l.description != description && !l.hidden {
		s.lose(facts.Cut, p.keySpan("description"),
			fmt.Sprintf("Claude Code shows the model %s of the %s characters of this description",
				tokens.Format(claudeDescriptionLimit, true), tokens.Format(scriptLength(description), true)),
			"shorten it, and put what triggers the skill first")
	}
	return l
}

// openingLine describes a file that has no description.
func openingLine(p *page) string {
	line, _, _ := strings.Cut(trimScript(p.doc.File.Text[p.bodyStart:]), "\n")
	line = trimScript(line)
	if title := strings.TrimLeft(line, "#"); title != line && title != trimScript(title) {
		line = trimScript(title)
	}
	return shorten(line, 100, "...")
}

// oneLine escapes angle brackets, and makes a space of each run of invisible characters.
func oneLine(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '<' || r == '>' }) {
		return s
	}
	var out strings.Builder
	inRun := false
	for _, r := range s {
		invisible := r < ' ' || r > '~' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
		switch {
		case invisible && inRun:
		case invisible:
			out.WriteByte(' ')
		case r == '<':
			out.WriteString("&lt;")
		case r == '>':
			out.WriteString("&gt;")
		default:
			out.WriteRune(r)
		}
		inRun = invisible
	}
	return out.String()
}

// checkStraySkills finds skills that are not where Claude Code looks for them.
func (c *claude) checkStraySkills(dir string, loaded []listing) {
	outsideSkills := func(folder string, _ int) bool {
		return !c.view.IsFile(folder+"/"+skillFile) && !isPlugin(c.view, folder) && !strings.ContainsAny(path.Base(folder)[:1], "._")
	}
	files := c.walk(dir, func(folder string, depth int) bool {
		return outsideSkills(path.Dir(folder), depth) && (depth > 1 || outsideSkills(folder, depth))
	})
	for _, name := range files {
		isFlat := path.Dir(name) == dir && path.Ext(name) == ".md"
		if !isFlat && !strings.EqualFold(path.Base(name), skillFile) {
			continue
		}
		p := c.readPage(name, lenientYAML)
		if p != nil && p.text("description") != "" && !slices.ContainsFunc(loaded, func(l listing) bool { return l.doc.File == p.doc.File }) {
			c.lose(facts.Ignored, firstLine(p.doc.File), "Claude Code loads a skill only from `.claude/skills/NAME/SKILL.md`, so it never sees this one",
				"move it there, with the file name in capitals")
		}
	}
}

func (s *session) listingPiece(l listing) piece {
	line := "\n- " + l.label
	if l.description != "" {
		line += ": " + l.description
	}
	return piece{l.name, s.catalogueSegment("skills", l.page), item(l.name, l.header(), known(line))}
}

// skillsNote lists the skills. Descriptions are kept, in order, as far as they
// fit a budget that the built-in skills have first call on.
func (c *claude) skillsNote(layout claudeLayout, report bool) []piece {
	if c.denies("Skill") {
		return nil
	}
	budget := layout.listingBudget
	if share, ok := c.settings.get("skillListingBudgetFraction").Float(); ok {
		budget = int(float64(budget) * share / claudeListingShare)
	}
	if limit, err := strconv.Atoi(c.env("SLASH_COMMAND_TOOL_CHAR_BUDGET")); err == nil && limit > 0 {
		budget = limit
	}
	room := budget - claudeBuiltInListing
	for _, l := range c.skills {
		room -= columns("\n- " + l.label)
	}
	note := []piece{builtInPiece(assemble.KindSkills, "skills heading", "heading of the skills", 66)}
	var bare []listing
	for _, l := range c.skills {
		if cost := columns(": " + l.description); l.description != "" && cost > room {
			l.description = ""
			bare = append(bare, l)
		} else if l.description != "" {
			room -= cost
		}
		note = append(note, c.listingPiece(l))
	}
	if report && len(bare) > 0 {
		c.lose(facts.Cut, bare[0].keySpan("description"),
			fmt.Sprintf("Claude Code's list of skills is over its budget of %s characters for this model, so the model sees no description for %d of the %d, starting with this one",
				tokens.Format(budget, true), len(bare), len(c.skills)),
			"shorten descriptions, or set `disable-model-invocation: true` on the skills that only people run")
	}
	plugins := c.settings.under("enabledPlugins")
	for _, name := range slices.Sorted(slices.Values(plugins.keys())) {
		if setting := plugins.get(name); setting.IsTrue() {
			like := assemble.Segment{Kind: assemble.KindSkills, Name: "plugins", Local: c.isLocal(setting.Span().Path)}
			note = append(note, piece{name, like, item(name, setting.Entry(), hole("what the plugin "+name+" adds"))})
		}
	}
	return append(note, builtInPiece(assemble.KindSkills, "built-in skills", "built-in skills", claudeBuiltInListing))
}
