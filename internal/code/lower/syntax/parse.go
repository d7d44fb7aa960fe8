// Package syntax parses with tree-sitter and hands back the tree as one Go
// array, because a cgo call for each node would cost as much as the parse.
package syntax

// #include "flatten.h"
import "C"

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// The grammars, each prepared on first use. TSX also reads JavaScript.
var (
	Python     = sync.OnceValue(func() *Grammar { return newGrammar(python.Language()) })
	TypeScript = sync.OnceValue(func() *Grammar { return newGrammar(typescript.LanguageTypescript()) })
	TSX        = sync.OnceValue(func() *Grammar { return newGrammar(typescript.LanguageTSX()) })
)

// patience ends the error recovery of text that is nothing like its language.
const patience = 10 * time.Second

// A Grammar parses one language. It is safe for concurrent use.
type Grammar struct {
	language *C.TSLanguage
	kinds    []string // by symbol
	roles    []C.uint8_t
	fields   []string
	idle     chan *C.TSParser
	recent   recentTrees
}

// The binding routes every allocation through Go, which halves the speed.
var useCAllocator = sync.OnceFunc(func() { C.ts_set_allocator(nil, nil, nil, nil) })

func newGrammar(pointer unsafe.Pointer) *Grammar {
	useCAllocator()
	language := sitter.NewLanguage(pointer)
	g := &Grammar{language: (*C.TSLanguage)(pointer), idle: make(chan *C.TSParser, runtime.GOMAXPROCS(0))}
	g.recent.seen = map[string]bool{}
	for id := range uint16(language.NodeKindCount()) {
		kind := language.NodeKindForId(id)
		g.kinds = append(g.kinds, kind)
		g.roles = append(g.roles, role(kind, language.NodeKindIsNamed(id)))
	}
	g.kinds = append(g.kinds, Error, Missing)
	g.roles = append(g.roles, C.FLAT_NAMED, C.FLAT_NAMED)
	g.fields = make([]string, language.FieldCount()+1)
	for id := 1; id < len(g.fields); id++ {
		g.fields[id] = language.FieldNameForId(uint16(id))
	}
	return g
}

func role(kind string, named bool) C.uint8_t {
	switch kind {
	case "comment", "html_comment", "hash_bang_line", "line_continuation", "jsx_text", "optional_chain",
		"string_content", "string_fragment", "escape_sequence", "html_character_reference",
		"(", ")", "[", "]", "{", "}", ".", ";", `"`, "'", "`", "${":
		return C.FLAT_DROP
	}
	if named {
		return C.FLAT_NAMED
	}
	return C.FLAT_TOKEN
}

// Parse parses text. If path was parsed lately, only what changed is parsed again.
// It returns nil if the parser gives up.
func (g *Grammar) Parse(path, text string) *Tree {
	old := g.recent.take(path)
	var edit C.TSInputEdit
	if old.tree != nil {
		edit = editBetween(old.text, text)
		C.ts_tree_edit(old.tree, &edit)
		defer C.ts_tree_delete(old.tree)
	}
	parser := g.takeParser()
	tree := C.ts_parser_parse_string(parser, old.tree, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)))
	g.returnParser(parser)
	if tree == nil {
		return nil
	}
	var change C.Change
	if old.tree != nil {
		change = C.change_between(old.tree, tree, edit)
	}
	root := C.ts_tree_root_node(tree)
	nodes := make([]flatNode, C.ts_node_descendant_count(root)+1)
	count := C.flatten(root, &g.roles[0], C.uint16_t(len(g.roles)-2), inC(nodes), inC(old.nodes), C.uint32_t(len(old.nodes)), change)
	broken := bool(C.ts_node_has_error(root))
	g.recent.keep(parsed{path, text, tree, nodes[:count]}) // another goroutine may now free the tree
	return &Tree{text: text, nodes: nodes[:count], grammar: g, broken: broken}
}

func inC(nodes []flatNode) *C.FlatNode { return (*C.FlatNode)(unsafe.Pointer(unsafe.SliceData(nodes))) }

func (g *Grammar) isNamed(symbol uint16) bool { return g.roles[symbol] == C.FLAT_NAMED }

func (g *Grammar) takeParser() *C.TSParser {
	select {
	case parser := <-g.idle:
		return parser
	default:
		parser := C.ts_parser_new()
		C.ts_parser_set_language(parser, g.language)
		C.ts_parser_set_timeout_micros(parser, C.uint64_t(patience.Microseconds()))
		return parser
	}
}

func (g *Grammar) returnParser(parser *C.TSParser) {
	C.ts_parser_reset(parser)
	select {
	case g.idle <- parser:
	default:
		C.ts_parser_delete(parser)
	}
}

// editBetween describes the change from one text to the next as one replacement.
func editBetween(before, after string) C.TSInputEdit {
	start, oldEnd, newEnd := 0, len(before), len(after)
	for start < min(oldEnd, newEnd) && before[start] == after[start] {
		start++
	}
	for start < min(oldEnd, newEnd) && before[oldEnd-1] == after[newEnd-1] {
		oldEnd--
		newEnd--
	}
	return C.TSInputEdit{
		start_byte: C.uint32_t(start), old_end_byte: C.uint32_t(oldEnd), new_end_byte: C.uint32_t(newEnd),
		start_point: endOf(before[:start]), old_end_point: endOf(before[:oldEnd]), new_end_point: endOf(after[:newEnd]),
	}
}

func endOf(text string) C.TSPoint {
	return C.TSPoint{
		row:    C.uint32_t(strings.Count(text, "\n")),
		column: C.uint32_t(len(text) - 1 - strings.LastIndexByte(text, '\n')),
	}
}

// keptTrees is small because a tree takes about twenty times the size of its text.
const keptTrees = 4

type parsed struct {
	path, text string
	tree       *C.TSTree
	nodes      []flatNode
}

// recentTrees holds the latest trees, oldest first. Taking one removes it, so no
// tree is ever used by two goroutines.
type recentTrees struct {
	mu    sync.Mutex
	trees []parsed
	seen  map[string]bool // the paths parsed so far
}

func (r *recentTrees) take(path string) parsed {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.trees, func(p parsed) bool { return p.path == path })
	if i < 0 {
		return parsed{}
	}
	found := r.trees[i]
	r.trees = slices.Delete(r.trees, i, i+1)
	return found
}

// keep frees the tree of a path that is parsed for the first time, since most
// files are never edited.
func (r *recentTrees) keep(p parsed) {
	var evicted *C.TSTree
	r.mu.Lock()
	if !r.seen[p.path] {
		r.seen[p.path], evicted = true, p.tree
	} else if r.trees = append(r.trees, p); len(r.trees) > keptTrees {
		evicted = r.trees[0].tree
		r.trees = slices.Delete(r.trees, 0, 1)
	}
	r.mu.Unlock()
	C.ts_tree_delete(evicted)
}
