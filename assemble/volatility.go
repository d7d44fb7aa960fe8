package assemble

// Volatility is how often a value changes. Known values are ordered from
// steadiest to most changeable, so max combines them.
type Volatility uint8

// Unknown sits just above Static: it is not known to be steady, and any known
// change outranks it.
const (
	Static Volatility = iota
	Unknown
	Machine // differs between machines, such as directory order
	Day
	Session // differs per process, user or thread
	Request
)

// Varies reports whether the value is known to change.
func (v Volatility) Varies() bool { return v > Unknown }

func (v Volatility) String() string {
	return [...]string{"static", "unknown", "machine", "day", "session", "request"}[v]
}

// A Source is the kind of thing that makes text or order vary.
type Source uint8

// The sources up to Environment change text; the rest change order.
const (
	Clock       Source = iota + 1
	Random             // random numbers and fresh ids
	Tally              // a running count, such as steps taken or tokens used
	Caller             // a field of the request or of the user
	Memory             // what the agent saved or retrieved
	Environment        // git state, a directory tree, an environment variable

	HashOrder       // a set or a Go map
	DirectoryOrder  // an unsorted directory listing or glob
	ServerOrder     // an MCP server's listing
	CompletionOrder // whichever concurrent task ends first
)

// IsOrder reports whether the source reorders items and leaves each one alone.
func (s Source) IsOrder() bool { return s >= HashOrder }

// A Cause is the reason that text or order varies. Its Origin is the source
// itself, such as the call that reads the clock.
type Cause struct {
	Origin
	Source     Source
	Volatility Volatility
	// What is the source as its author wrote it, such as "datetime.now()".
	What string
	// BuiltIn marks what a harness or framework does on its own, which the
	// author cannot change.
	BuiltIn bool
	// Advice says what to do, where that depends on the framework.
	Advice string
}
