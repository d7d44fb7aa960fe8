package modules

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ctxls/ctxls/internal/workspace"
)

type versionKey struct {
	dir, pkg string
	python   bool
}

// Version is the version of a dependency that the file from runs with, by the
// nearest lock file or manifest that names it. A constraint gives the newest
// version that it admits, with "x" for what it leaves open: "<0.5" and "~=0.4.2"
// are both "0.4.x". It is empty if unknown or if there is no upper bound.
func Version(v *workspace.View, from, pkg string) string {
	key := versionKey{path.Dir(from), pkg, strings.HasPrefix(strings.ToLower(path.Ext(from)), ".py")}
	return workspace.Memo(v, key, func(v *workspace.View) string {
		if key.python {
			return pythonVersion(v, key.dir, normalName(pkg))
		}
		return scriptVersion(v, key.dir, pkg)
	})
}

// Compare orders two results of [Version], neither empty. An "x" is newer than
// any number, and what follows the numbers, such as "rc1", is ignored.
func Compare(a, b string) int { return slices.Compare(numbers(a), numbers(b)) }

func numbers(version string) []int {
	parts := make([]int, 3)
	for i, part := range strings.SplitN(version, ".", len(parts)) {
		if part == "x" {
			parts[i] = math.MaxInt
			break
		}
		digits := len(part) - len(strings.TrimLeft(part, "0123456789"))
		parts[i], _ = strconv.Atoi(part[:digits]) // no digits count as zero
	}
	return parts
}

// newest is the newest version that a PEP 440, Poetry or npm constraint admits.
func newest(constraint string) string {
	var best string
	for option := range strings.SplitSeq(constraint, "||") {
		bound := upperBound(option)
		if bound == "" {
			return ""
		}
		if best == "" || Compare(bound, best) > 0 {
			best = bound
		}
	}
	return best
}

// upperBound is the tightest of several clauses that must all hold.
func upperBound(clauses string) string {
	if _, high, ok := strings.Cut(clauses, " - "); ok {
		clauses = high
	}
	var lowest, op string
	for _, word := range strings.FieldsFunc(clauses, func(r rune) bool { return strings.ContainsRune(" ,()", r) }) {
		version := strings.TrimLeft(word, "<>=!~^")
		op += word[:len(word)-len(version)]
		if version == "" { // a space follows the operator
			continue
		}
		if bound := clauseBound(op, strings.TrimPrefix(version, "v")); bound != "" && (lowest == "" || Compare(bound, lowest) < 0) {
			lowest = bound
		}
		op = ""
	}
	return lowest
}

func clauseBound(op, version string) string {
	if version == "" || version[0] < '0' || version[0] > '9' {
		return ""
	}
	parts := strings.Split(version, ".")
	openAfter := func(count int) string { return strings.Join(parts[:max(count, 1)], ".") + ".x" }
	wild := slices.IndexFunc(parts, func(p string) bool { return p == "*" || p == "x" || p == "X" })
	if wild >= 0 {
		parts = parts[:wild]
	}
	switch op {
	case "", "=", "==", "===", "<=":
		if wild >= 0 || len(parts) < 3 && len(op) < 2 { // npm reads 1.2 as 1.2.x
			return openAfter(len(parts))
		}
		return version
	case "~=":
		return openAfter(len(parts) - 1)
	case "~":
		return openAfter(min(len(parts), 2))
	case "^":
		firstNonZero := slices.IndexFunc(parts, func(p string) bool { return p != "0" })
		return openAfter(cmp.Or(firstNonZero+1, len(parts)))
	case "<":
		return below(numbers(version))
	}
	return ""
}

func below(parts []int) string {
	switch major, minor, patch := parts[0], parts[1], parts[2]; {
	case patch > 0:
		return strconv.Itoa(major) + "." + strconv.Itoa(minor) + "." + strconv.Itoa(patch-1)
	case minor > 0:
		return strconv.Itoa(major) + "." + strconv.Itoa(minor-1) + ".x"
	case major > 0:
		return strconv.Itoa(major-1) + ".x"
	}
	return ""
}
