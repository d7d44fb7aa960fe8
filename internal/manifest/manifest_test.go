package manifest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/text"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

type project map[string]string

func (p project) open() *workspace.Workspace {
	files := fstest.MapFS{}
	for name, content := range p {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return workspace.Open("/project", workspace.Options{FS: files})
}

func (p project) read() []*facts.Set {
	return Read(p.open().View(), facts.Options{Config: config.Default()})
}

// outline writes "kind:text" for each segment, with ^ for a marker and | between blocks.
func outline(a *assemble.Agent) string {
	var out strings.Builder
	for i, s := range a.Segments {
		if i > 0 && !s.Joined {
			out.WriteString(" | ")
		}
		if !s.Joined {
			out.WriteString(string(s.Kind) + ":")
		}
		if out.WriteString(s.Display()); s.Breakpoint != nil {
			out.WriteString("^")
		}
	}
	return out.String()
}

func TestAssembly(t *testing.T) {
	const skill = "---\nname: fit\ndescription: Pick a size.\n---\nBody"
	for name, c := range map[string]struct {
		files       project
		model, want string
	}{
		"by shape": {project{
			"app/agent.yaml": "model: m-1\nmiddleware: [caching, memory]\nmemory: NOTES.md\nskills: [skills]\n" +
				"tools: {core: [b, a], standby: [z, y]}\nsystem_prompt: {suffix: 'Be {{ tone }} now.', base: {file: base.md}}",
			"app/base.md": "Base.", "NOTES.md": "Notes.", "app/skills/fit/SKILL.md": skill,
		}, "m-1", "tools:⟨b⟩⟨a⟩ | tools:y\nz\n^ | system:Base.\n\nBe ⟨tone⟩ now. | skills:- fit: Pick a size. (app/skills/fit/SKILL.md)\n^ | memory:Notes."},
		"messages": {project{
			"a.prompt.yml": "model: openai/gpt-5\nmessages:\n- {role: system, content: You sell tents.}\n- {role: user, content: Hello}",
		}, "openai/gpt-5", "system:You sell tents."},
		"DeepAgents": {project{
			"agent.json": `{"name": "a", "runtime": {"model": {"model_id": "m-1"}}}`, "AGENTS.md": "At {{now}}.",
			"tools.json": `{"tools": [{"name": "search"}]}`, "skills/fit/SKILL.md": skill,
		}, "m-1", "tools:⟨search⟩ | system:At {{now}}. | skills:- fit: Pick a size. (skills/fit/SKILL.md)\n"},
		"Docker Agent": {project{
			"a.yaml": "models: {main: {model: m-1}}\nagents: {root: {model: main, instruction: Help., add_date: true}}",
		}, "m-1", "system:Help.^ | system:⟨add_date⟩^"},
		"Pydantic AI": {project{
			"a.yaml": "model: m-1\nmodel_settings: {anthropic_cache_instructions: true}\ninstructions: ['For {{a}}.', Help.]",
		}, "m-1", "system:Help.^ | system:For ⟨a⟩."},
		"Prompty": {project{
			"a.prompty": "---\nmodel: {configuration: {azure_deployment: m-1}}\n---\nsystem:\nHelp {{a}}.\n\nuser:\n{{q}}",
		}, "m-1", "system:Help ⟨a⟩."},
	} {
		sets := c.files.read()
		if len(sets) != 1 || len(sets[0].Agents) != 1 {
			t.Errorf("%s: got %d sets", name, len(sets))
		} else if a := sets[0].Agents[0]; outline(a) != c.want || a.Model != c.model {
			t.Errorf("%s: got model %q and\n%q, want\n%q", name, a.Model, outline(a), c.want)
		}
	}
}

func TestAPromptFileIsLinkedAndFollowed(t *testing.T) {
	const manifest = "model: m-1\nsystem_prompt_file: prompts/system.md\n"
	w := project{"a.yaml": manifest, "b.yaml": "model: m-1\nsystem_prompt: You sell tents.", "prompts/system.md": "You help at {{ now }}."}.open()
	options := facts.Options{Config: config.Default()}
	before := Read(w.View(), options)
	if len(before) != 2 {
		t.Fatalf("got %d sets; the prompt file is not an agent of its own", len(before))
	}
	if link := before[0].Links[0]; link.Target != "prompts/system.md" || manifest[link.Start:link.End] != link.Target {
		t.Errorf("got the link %+v", link)
	}
	if steps := before[0].Agents[0].Segments[0].Parts[1].Causes[0].Steps; len(steps) != 1 || steps[0].Span != before[0].Links[0].Span {
		t.Errorf("the clock does not lead back to the manifest: %+v", steps)
	}
	w.SetBuffer("prompts/system.md", "You help.")
	after := Read(w.View(), options)
	if got := outline(after[0].Agents[0]); got != "system:You help." || after[1] != before[1] {
		t.Errorf("got %q; the other set was reused: %v", got, after[1] == before[1])
	}
}

func TestNothingOutsideTheProjectIsRead(t *testing.T) {
	sets := project{"a.yaml": "model: m-1\nsystem_prompt_file: ../../etc/prompt.md"}.read()
	if got := outline(sets[0].Agents[0]); got != "system:⟨../../etc/prompt.md⟩" || len(sets[0].Files) != 1 {
		t.Errorf("got %q from %v", got, sets[0].Files)
	}
}

// Whatever the quoting, moving a sentence loses no word and leaves nothing that varies.
func TestMovingKeepsEveryWord(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sentences := []string{"It is {{ now }}.", `Say "hi" to José.`, "Don't use C:\\tmp.", "Note: be #1!", "You help {{ user.name }}."}
	for range 300 {
		prompt := "You sell tents."
		for _, i := range random.Perm(len(sentences)) {
			prompt += []string{" ", "\n", "\n\n"}[random.IntN(3)] + sentences[i]
		}
		indented := "\n  " + strings.ReplaceAll(prompt, "\n", "\n  ") + "\n"
		file := [][2]string{
			{"a.yaml", "model: m-1\nsystem_prompt: |" + indented},
			{"a.yaml", "system_prompt: >-" + indented + "model: m-1"},
			{"a.yaml", "model: m-1\nsystem_prompt: '" + strings.ReplaceAll(indented, "'", "''") + "  '"},
			{"a.json", `{"model": "m-1", "system_prompt": ` + tree.Quote(prompt) + "}"},
			{"a.toml", "model = 'm-1'\nsystem_prompt = '''\n" + prompt + "\n'''"},
		}[random.IntN(5)]
		name, src := file[0], strings.ReplaceAll(file[1], "\n", []string{"\n", "\r\n"}[random.IntN(2)])
		set := project{name: src}.read()[0]
		fixes := set.IndexOffers().FixesAt(facts.Steady, set.Offers[len(set.Offers)-1].At)
		if len(fixes) == 0 {
			t.Fatalf("no fix for %q", src)
		}
		fixed, _ := text.Apply(src, fixes[0].Edits)
		doc, err := tree.Parse(&workspace.File{Text: fixed}, tree.SyntaxOf(name))
		left := doc.Root().Get("system_prompt").Text()
		words := func(s string) []string { return slices.Sorted(strings.FieldsSeq(s)) }
		if err != nil || strings.Contains(left, "{{") || !slices.Equal(words(left+" "+doc.Root().Get(turnKey).Text()), words(prompt)) {
			t.Fatalf("%q became %q: %v", src, fixed, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("model: m-1\nsystem_prompt: ['You help at {{now}}.', {file: a.yaml}]\ntools: [a.yaml, '*.yaml', {name: read_file, args: [path]}]\n" +
		"middleware: [{}, memory, {caching: {ttl: 1h}}]\nskills: .\nmemory: [system.md]")
	f.Add(`{"nodes": [{"type": "n8n-nodes-langchain.agent", "parameters": {"options": {"systemMessage": "={{ $now }}"}}}]}`)
	f.Add("---\nmodel: m-1\n---\nsystem:\nYou help at {{ now }}. {% include 'system.md' %}\nuser:\n{{role \"system\"}}{{now}}{{history}}")
	f.Fuzz(func(t *testing.T, src string) {
		src = strings.TrimPrefix(src, workspace.BOM)
		for _, set := range (project{"a.yaml": src, "root_agent.json": src, "a.prompty": src, "a.prompt": src, "system.md": src}).read() {
			for _, offer := range set.Offers {
				for _, fix := range offer.Fixes() {
					if _, err := text.Apply(src, fix.Edits); err != nil {
						t.Errorf("%s: %v", fix.Title, err)
					}
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	files := project{}
	for i := range 100 {
		files[fmt.Sprint(i, "/agent.yaml")] = "model: m-1\ntools: [a, b]\nsystem_prompt: |\n" + strings.Repeat("  You sell {{ goods }} to people who walk.\n", 100)
		files[fmt.Sprint(i, "/package.json")] = "{" + strings.Repeat(`"some-package": "^1.2.3",`, 400) + "}"
	}
	for b.Loop() {
		files.read()
	}
}
