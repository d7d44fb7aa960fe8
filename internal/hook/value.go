package hook

import (
	"path"
	"slices"
	"strings"

	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/facts"
	"github.com/ctxls/ctxls/internal/workspace"
)

// Stand-ins within the text of a value.
const (
	unknown    = "\x00"
	projectDir = "/\x01"
	homeDir    = "/\x02"
)

const (
	maxText  = 1024 // only names and options matter, and they are short
	maxFlows = 64
	maxSteps = 8
)

// A value is a word or the output of a command.
type value struct {
	text  string
	flows flows
}

func (v value) join(other value) value {
	text := v.text + other.text
	if len(text) > maxText {
		text = text[:maxText] + unknown
	}
	return value{text, v.flows.with(other.flows)}
}

// A flow is varying text or a whole file on its way to the output.
type flow struct {
	span  assemble.Span
	what  string
	steps []assemble.Step
	fix   *facts.Fix
	// Either cause is set, or file is the path that is read.
	cause *assemble.Cause
	file  string
}

func (f flow) origin() assemble.Origin { return assemble.Origin{Span: f.span, Steps: f.steps} }

func (f flow) through(step assemble.Step) flow {
	if len(f.steps) < maxSteps && !slices.Contains(f.steps, step) {
		f.steps = append(slices.Clip(f.steps), step)
	}
	return f
}

// Flows are never changed in place, since values share them.
type flows []flow

func (fs flows) with(more flows) flows {
	for _, f := range more {
		same := func(g flow) bool { return g.span == f.span && g.what == f.what && g.file == f.file }
		if len(fs) < maxFlows && !slices.ContainsFunc(fs, same) {
			fs = append(slices.Clip(fs), f)
		}
	}
	return fs
}

// capped is what remains once the size is bounded: the text may still vary.
func (fs flows) capped() flows {
	return slices.DeleteFunc(slices.Clone(fs), func(f flow) bool { return f.cause == nil })
}

func (fs flows) through(span assemble.Span, note string) flows {
	out := make(flows, len(fs))
	for i, f := range fs {
		out[i] = f.through(assemble.Step{Span: span, Note: note})
	}
	return out
}

// inProject turns a shell path into a workspace path.
func inProject(name string) (string, bool) {
	if !workspace.Within(name, projectDir) || strings.Contains(name, unknown) {
		return "", false
	}
	return path.Join(".", name[len(projectDir):]), true
}

// classify says whether a printed file can be large. It returns the file if the
// project fixes its size, and nil if it can grow.
func (sh *shell) classify(name string) (*workspace.File, bool) {
	relative, inside := inProject(name)
	if inside {
		if file, err := sh.view.Read(relative); err == nil {
			if sh.appended[name] || grows(name) && isProse(name) {
				return nil, true
			}
			return file, true
		}
	}
	// A file that is not at hand may be a version number or a flag, or the
	// plug-in's own fixed text.
	located := inside || strings.HasPrefix(name, homeDir)
	return nil, isProse(name) && (grows(name) || located && path.Ext(name) != ".txt")
}

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".txt", ".org", ".rst", ".log", ".jsonl"}, strings.ToLower(path.Ext(name)))
}

// grows reports whether a file's name or folder says that it is added to over time.
func grows(name string) bool {
	name = strings.ToLower(path.Base(path.Dir(name)) + "/" + path.Base(name))
	if strings.HasSuffix(name, "/skill.md") {
		return false
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		switch word {
		case "memory", "memories", "journal", "diary", "log", "logs", "jsonl", "changelog", "history", "notes",
			"progress", "learnings", "lessons", "decisions", "transcript":
			return true
		}
		return false
	})
}
