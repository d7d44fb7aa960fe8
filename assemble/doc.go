// Package assemble models the part of a model request that providers cache.
//
// An [Agent] is a model id and its [Segment] values in wire order. [Agent.Hash]
// says whether an edit changed the prefix, and [Agent.Measure] says how large it
// is and how much of it later requests can reuse.
//
// The package knows no parser, file format or protocol, and counts tokens only
// through the [Counter] that it is given.
package assemble
