package assemble

// An Agent is a model and the prefix that is sent to it: everything up to the
// user's own first words.
type Agent struct {
	Name string
	// Model is the model id as the author wrote it, and empty if unknown.
	Model string
	// Framework is the harness, library or file format that builds the request.
	Framework string
	// Span is the definition.
	Span     Span
	Segments []Segment
	// Tail is the marker at the end of the conversation, if any.
	Tail *Breakpoint
	// MarkersKnown means that the request has no marker but those given here.
	// Without it, other code may still add some.
	MarkersKnown bool
	// Stack is the declared middleware, outermost first.
	Stack []Layer

	// Approximate means that the wrapper text and the order are not known.
	Approximate bool
	// Partial means that the request holds more than the segments show, as when
	// a prompt is built in one place and sent from another.
	Partial bool
	// OneShot means that the request starts no conversation: it has no tools and
	// no history, so only its static text could be reused.
	OneShot bool
}

// A Job is what a middleware does to the request.
type Job uint8

// The jobs that bear on caching.
const (
	OtherJob Job = iota
	PlacesMarkers
	AddsMemory
	AddsSkills
	TrimsTools
	Summarizes
	DropsHistory // removes old messages and keeps nothing of them
)

// A Layer is one entry of a middleware stack.
type Layer struct {
	Name string
	Job  Job
	// Span is zero for an entry that the framework adds.
	Span Span
	// Trigger is the conversation size in tokens at which a summary is made, and
	// zero if unknown.
	Trigger int
}

// Uses reports whether the file defines the agent or gives it any text.
func (a *Agent) Uses(path string) bool {
	if a.Span.Path == path {
		return true
	}
	for i := range a.Segments {
		s := &a.Segments[i]
		if s.Origin.Path == path {
			return true
		}
		for j := range s.Parts {
			if s.Parts[j].Origin.Path == path {
				return true
			}
		}
	}
	return false
}
