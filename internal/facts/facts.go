// Package facts is what the front ends tell the rules. Front ends state facts
// and do not judge them; rules judge facts and do not parse.
package facts

import (
	"github.com/ctxls/ctxls/assemble"
	"github.com/ctxls/ctxls/internal/config"
	"github.com/ctxls/ctxls/internal/workspace"
)

// A FrontEnd reads one family of inputs. It builds each set inside
// [workspace.Memo], so that a set whose files are unchanged is the same pointer
// as before and its findings are reused.
type FrontEnd func(*workspace.View, Options) []*Set

// Options are a front end's inputs other than files. They are comparable, to be
// part of a memo key.
type Options struct {
	Config *config.Config
	// Model replaces every agent's model.
	Model string
	// Dir is the folder that a harness starts in, "." for the root. When it is
	// empty, harnesses start in every folder that has files for them.
	Dir string
	// Home is the user's home folder, and empty unless they asked for their
	// user-level files.
	Home string
}

// A Set is the facts from one unit of work, such as one manifest or one harness.
type Set struct {
	// Files are the files that were examined.
	Files  []string
	Agents []*assemble.Agent

	Reads []Read
	// Instructions are prose that a model is given, in a prefix or on demand.
	Instructions []Instruction
	Losses       []Loss
	// InlinedSkills are skill bodies that are in a prefix.
	InlinedSkills []assemble.Cause
	Links         []Link
	Offers        []Offer
	Problems      []Problem
	// Skipped are the files that may hold an agent and were not read, each with
	// the reason. They are no fault, since such a file is most often data.
	Skipped []Problem
}

// Skip is the set of a file that is left out. The error does not repeat its name.
func Skip(name string, reason error) *Set {
	return &Set{Skipped: []Problem{{Span: assemble.Span{Path: name}, Message: "not checked: the file " + reason.Error()}}}
}

// A ReadKind is the way that a file gets into the context.
type ReadKind uint8

// The kinds of read.
const (
	ToolRead    ReadKind = iota // a tool returns it
	ImportRead                  // an instruction file imports it
	HookRead                    // a hook prints it
	RaisedLimit                 // a setting raises or removes a built-in cap
)

// A Read puts a whole file into the context. Its Origin is the read itself.
type Read struct {
	assemble.Origin
	Kind ReadKind
	// What is the call, import or setting as written.
	What string
	// By names the tool, hook or harness that reads.
	By string
	// File is what is read, where that is one known file.
	File *workspace.File
	// Limit and Default are a raised limit and what it replaces. A Limit of zero
	// means that the cap is gone.
	Limit, Default int
	// Advice says what to do, where that depends on the framework.
	Advice string
}

// An Instruction is a span of prose written for a model.
type Instruction struct {
	assemble.Span
	// Quoted means that the span is inside a string of code or data, so new text
	// must need no escaping.
	Quoted bool
	// ReadBy names a harness that sends the text as it is, expanding nothing.
	ReadBy string
}

// A LossKind is the way that a harness defeats the author's intent.
type LossKind uint8

// The kinds of loss.
const (
	Cut          LossKind = iota // past a size cap
	Shadowed                     // another file is loaded in its place
	Ignored                      // never loaded
	AlwaysLoaded                 // meant to be conditional
	BrokenImport
)

// A Loss is context that is not loaded the way its author meant.
type Loss struct {
	assemble.Origin
	Kind LossKind
	// By names the harness or format.
	By string
	// Detail says what happens and why; Advice says what to do.
	Detail, Advice string
}

// A Link is a reference to another file, such as an import or a prompt path.
type Link struct {
	assemble.Span
	Target string
}

// A Problem is a file that could not be read or parsed.
type Problem struct {
	assemble.Span
	Message string
	// Quiet marks a syntax error in code, which is the compiler's to report and
	// may be our grammar's fault. It tells the server that the file is half typed.
	Quiet bool
}
