// Package rules holds the manual's page for each rule, for `ctxls explain`.
package rules

import "embed"

// Pages has a file NAME.md for each rule.
//
//go:embed *.md
var Pages embed.FS
