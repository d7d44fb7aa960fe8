// Package manifest is the front end for agents that are written as data: YAML,
// JSON and TOML manifests, and prompt files. It goes by shape, so nobody has to
// adopt a format, and it says nothing of a file that has no agent in it.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/tree"
	"github.com/ctxls/ctxls/internal/workspace"
)

const (
	// maxSize is the size past which a file is taken for data and left alone.
	maxSize = 2 << 20
	// maxAgents is how many agents a file may hold before it is taken for a data set.
	maxAgents = 200
)

var (
	errTooLarge = fmt.Errorf("is larger than the limit of %d MiB for a manifest", maxSize>>20)
	errTooMany  = fmt.Errorf("has more than the limit of %d agents", maxAgents)
)

type setKey struct {
	name    string
	options facts.Options
}

// Read returns one set for each manifest and prompt file.
func Read(v *workspace.View, options facts.Options) []*facts.Set {
	options.Dir, options.Home = "", "" // they bear only on harnesses
	sets := workspace.Map(v, candidates(v), func(v *workspace.View, name string) *facts.Set {
		return workspace.Memo(v, setKey{name, options}, func(v *workspace.View) *facts.Set { return readFile(v, name, options) })
	})
	sets = slices.DeleteFunc(sets, func(s *facts.Set) bool { return s == nil })

	// A prompt file that something names is judged there, with its true neighbours.
	named := map[string]bool{}
	for _, s := range sets {
		for _, link := range s.Links {
			named[link.Target] = named[link.Target] || link.Target != s.Files[0]
		}
	}
	return slices.DeleteFunc(sets, func(s *facts.Set) bool { return len(s.Files) > 0 && named[s.Files[0]] && isLoosePrompt(s.Files[0]) })
}

// A reader gathers the facts of one file and of the files that it names.
type reader struct {
	v       *workspace.View
	options facts.Options
	file    *workspace.File
	set     *facts.Set
	// namedAt is where each of the other files is first named.
	namedAt map[string]assemble.Span
	// includes counts the templates included so far, which may name each other.
	includes int
}

func readFile(v *workspace.View, name string, options facts.Options) *facts.Set {
	file, err := v.Read(name)
	switch {
	case err != nil && isDefinitionName(name):
		return &facts.Set{Files: []string{name}, Problems: []facts.Problem{{Span: assemble.Span{Path: name}, Message: "the file " + err.Error()}}}
	case err != nil && isAgentPath(name):
		return facts.Skip(name, err)
	case err != nil:
		return nil
	case len(file.Text) > maxSize && scan(file) == surelyAgent:
		return facts.Skip(name, errTooLarge)
	case len(file.Text) > maxSize:
		return nil
	}
	r := &reader{v: v, options: options, file: file, set: &facts.Set{Files: []string{name}}, namedAt: map[string]assemble.Span{}}
	switch {
	case tree.SyntaxOf(name) != tree.FrontMatter:
		r.readData()
	case extension(name) == ".prompty":
		r.readPrompty()
	case extension(name) == ".prompt":
		r.readDotprompt()
	default:
		r.readLoosePrompt()
	}
	if len(r.set.Agents) > maxAgents {
		return facts.Skip(name, errTooMany)
	}
	if s := r.set; len(s.Agents)+len(s.Instructions)+len(s.Problems) == 0 {
		return nil
	}
	return r.set
}

func (r *reader) readData() {
	evidence := scan(r.file)
	if evidence == noAgent {
		return
	}
	doc, err := tree.Load(r.v, r.file.Path)
	if err != nil {
		if evidence == surelyAgent {
			r.problem(err, r.file.Span(0, 0))
		}
		return
	}
	for _, root := range doc.Roots {
		if !r.readN8N(doc, root) && !r.readDeepAgent(root) && !r.readDockerAgents(root) && !isSchemaOrPipeline(root) {
			r.search(doc, root)
		}
	}
}

// search reads every map at or below a node that has the shape of an agent.
func (r *reader) search(doc *tree.Document, n *tree.Node) {
	if len(r.set.Agents) > maxAgents || isOneOf(n.Name(), "properties", "example", "examples", "tests", "evals") {
		return
	}
	isAgent := n.Kind() == tree.Map && (r.readADK(doc, n) || r.readCrewAI(n) || r.readPydantic(n) || r.readByShape(doc, n))
	for _, child := range n.Children() {
		if !isAgent || keyRole(child.Name()) == notPrompt && !isOneOf(child.Name(), "tools") {
			r.search(doc, child)
		}
	}
}

// problem reports a file that cannot be parsed, or else the reference to one that cannot be read.
func (r *reader) problem(err error, reference assemble.Span) {
	problem := facts.Problem{Span: reference, Message: "the file " + err.Error()}
	if syntax := (*tree.Error)(nil); errors.As(err, &syntax) {
		problem = facts.Problem{Span: syntax.Span, Message: syntax.Message}
	}
	r.set.Problems = append(r.set.Problems, problem)
}

// newAgent adds the agent that a map defines.
func (r *reader) newAgent(framework string, n *tree.Node, model string) *assemble.Agent {
	name := n.Get("name").Text()
	if !isOneOf(n.Name(), "agent", "spec", "config", "settings", "options", "parameters") {
		name = cmp.Or(name, n.Name())
	}
	a := &assemble.Agent{
		Name:      cmp.Or(name, nameFromPath(r.file.Path)),
		Model:     model,
		Framework: framework,
		Span:      cmp.Or(n.Get("name").Entry(), n.Key().Span(), firstKey(n).Span(), r.file.Span(0, 0)),
	}
	r.set.Agents = append(r.set.Agents, a)
	return a
}

func firstKey(n *tree.Node) *tree.Node {
	if children := n.Children(); len(children) > 0 {
		return children[0].Key()
	}
	return nil
}

// nameFromPath names an agent after its file, or its folder if the file's name says nothing.
func nameFromPath(name string) string {
	if dir := path.Dir(name); dir != "." && !isPromptFolder(path.Base(dir)) && isOneOf(stem(name), "agent", "config", "manifest", "system") {
		return path.Base(dir)
	}
	return stem(name)
}

func stem(name string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(name), "."), ".")
	return stem
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }
