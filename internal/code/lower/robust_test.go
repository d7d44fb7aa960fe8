package lower

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ctxls/ctxls/internal/code/ir"
)

var corpus = flag.String("corpus", "", "a folder of real source for TestCorpus and BenchmarkCorpus")

// checkSound fails unless the file keeps the promises that its readers rely on.
func checkSound(t *testing.T, path, text string) *ir.File {
	t.Helper()
	file := File(path, text)
	var visit func(n ir.Node, depth int)
	visit = func(n ir.Node, depth int) {
		if n == nil || reflect.ValueOf(n).IsNil() {
			t.Fatalf("%s: a nil %T in\n%.2000s", path, n, text)
		}
		if at := n.Pos(); at.Start < 0 || at.End < at.Start || at.End > len(text) {
			t.Fatalf("%s: %T has the range %v in\n%.2000s", path, n, at, text)
		}
		if depth > 3*maxDepth {
			t.Fatalf("%s: nested %d deep", path, depth)
		}
		if slices.Contains(operands(n), nil) {
			t.Fatalf("%s: %s lacks an operand in\n%.2000s", path, show(n), text)
		}
		ir.Children(n, func(child ir.Node) { visit(child, depth+1) })
	}
	for _, stmt := range file.Body {
		visit(stmt, 0)
	}
	return file
}

// operands are the children that may not be nil.
func operands(n ir.Node) []ir.Node {
	values := func(fields []ir.Field) (nodes []ir.Node) {
		for _, f := range fields {
			nodes = append(nodes, f.Value)
		}
		return nodes
	}
	switch n := n.(type) {
	case *ir.Attr:
		return []ir.Node{n.X}
	case *ir.Index:
		return []ir.Node{n.X, n.Key}
	case *ir.Binary:
		return []ir.Node{n.X, n.Y}
	case *ir.Cond:
		return []ir.Node{n.If, n.Then, n.Else}
	case *ir.Assign:
		return []ir.Node{n.Target}
	case *ir.List:
		return n.Items
	case *ir.Record:
		return values(n.Fields)
	case *ir.Call:
		return append(values(n.Args), n.Fn)
	}
	return nil
}

func TestRanges(t *testing.T) {
	for _, c := range []struct {
		path, text string
		want       []string // of each string and slot
	}{
		{"a.py", `é = "ü" f'a{b:>3}c', rb'x'`, []string{"ü", "a", "{b:>3}", "c", "rb'x'"}},
		{"a.ts", "f({ k: `a${b}c`, 'q': `é` })", []string{"k", "a", "${b}", "c", "'q'", "`é`"}},
		{"a.go", "package p\r\nvar s = T{K: `a\r\nb`}\r\n", []string{"K", "`a\r\nb`"}},
	} {
		var got []string
		for _, stmt := range File(c.path, c.text).Body {
			ir.Walk(stmt, func(n ir.Node) bool {
				switch n.(type) {
				case *ir.Str, *ir.Slot:
					got = append(got, c.text[n.Pos().Start:n.Pos().End])
				}
				return true
			})
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}

func TestCRLFGivesTheSameValues(t *testing.T) {
	for path, text := range map[string]string{
		"a.py": "s = '''a\nb\\\nc'''\nr = r'''a\nb'''\nfrom a.\\\n b import c\n",
		"a.js": "s = `a\nb\\\nc${x}\n`\n",
		"a.go": "package p\n//go:embed a.md\nvar e string\nvar s = `a\nb`\n",
	} {
		if got, want := printed(path, strings.ReplaceAll(text, "\n", "\r\n")), printed(path, text); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestHalfTypedCodeKeepsItsOtherDeclarations(t *testing.T) {
	for path, text := range map[string]string{
		"call.py":   "def before():\n    return 1\n\ndef broken():\n    x = f(1, \n    return x\n\n@tool\ndef after():\n    return 2\n",
		"string.py": "before = 1\ndef broken():\n    x = \"\"\"open\n\nclass after:\n    pass\n",
		"list.py":   "before = 1\nbroken = make(tools=[a, \n\ndef after():\n    return 2\n",
		"call.ts":   "const before = 1;\nfunction broken() {\n  f({ a: \n}\n\nexport function after() {\n  return 2;\n}\n",
		"block.ts":  "const before = 1;\nfunction broken() {\n  if (a) {\n}\n\nexport const after = 2;\n",
		"call.go":   "package p\nvar before = 1\nfunc broken() {\n\tf(1,\n}\n\nfunc after() int {\n\treturn 2\n}\n",
		"block.go":  "package p\nvar before = 1\nfunc broken() {\n\tif a {\n}\n\nfunc after() int {\n\treturn 2\n}\n",
	} {
		file := checkSound(t, path, text)
		var names []string
		for _, stmt := range file.Body {
			names = append(names, boundName(stmt))
		}
		if len(file.Errors) == 0 || !slices.Contains(names, "before") || !slices.Contains(names, "after") {
			t.Errorf("%s: errors %v in\n%s", path, file.Errors, printed(path, text))
		}
	}
}

func TestDeepNestingIsCut(t *testing.T) {
	const n = 3000
	nested := strings.Repeat("[", n) + strings.Repeat("]", n)
	sum := "x = a" + strings.Repeat(" + a.b()", n)
	for path, text := range map[string]string{
		"list.py": nested, "list.js": nested, "sum.py": sum, "sum.ts": sum, "sum.go": "package p\nvar " + sum,
		"elif.py":   "if a: pass\n" + strings.Repeat("elif a: pass\n", n),
		"for.py":    "[a for a in b" + strings.Repeat(" if c", n) + "]",
		"cases.js":  "switch (a) {" + strings.Repeat("case 1:", n) + strings.Repeat("if (b) break;", n) + strings.Repeat("case 2: f();", n) + "}",
		"blocks.go": "package p\nfunc f() {" + strings.Repeat("if a {", n) + strings.Repeat("}", n+1),
	} {
		if len(checkSound(t, path, text).Body) == 0 {
			t.Errorf("%s: nothing is left", path)
		}
	}
}

func TestEditsGiveWhatAFreshParseDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range samples {
		checkEdits(t, random, name, sample(t, name), 25)
	}
}

// checkEdits makes and undoes small edits, many of which break the file.
func checkEdits(t *testing.T, random *rand.Rand, name, text string, count int) {
	t.Helper()
	for i := range count {
		start := random.IntN(len(text))
		end := min(start+random.IntN(4), len(text))
		edited := text[:start] + []string{"", "x", "(", "\n", `"`, "é", " ", "}"}[random.IntN(8)] + text[end:]
		for j, version := range []string{edited, text} {
			got, want := checkSound(t, name, version), File(fmt.Sprint(i, j, name), version)
			if want.Errors == nil && !reflect.DeepEqual(got, want) {
				t.Fatalf("%s differs after an edit at %d", name, start)
			}
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for i := range 50 {
				want := fmt.Sprintf("Assign{x Value=#%d}\n", worker*100+i)
				if got := printed(fmt.Sprint(i%6, ".py"), fmt.Sprint("x = ", worker*100+i)); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
	group.Wait()
}

func FuzzFile(f *testing.F) {
	for i, name := range samples {
		f.Add(uint8(i), "")
		f.Add(uint8(i), sample(f, name))
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		checkSound(t, samples[int(language)%len(samples)], text)
	})
}

func corpusFiles(t testing.TB) map[string]string {
	t.Helper()
	if *corpus == "" {
		t.Skip("needs -corpus")
	}
	files := map[string]string{}
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || Language(path) == 0 {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestCorpus(t *testing.T) {
	files, broken := corpusFiles(t), 0
	random := rand.New(rand.NewPCG(1, 2))
	for path, text := range files {
		if errors := checkSound(t, path, text).Errors; errors != nil {
			t.Logf("%s: %.60q", path, text[errors[0].Start:])
			broken++
		}
		if 0 < len(text) && len(text) < 10_000 {
			checkEdits(t, random, path, text, 2)
		}
	}
	t.Logf("%d files, %d with errors", len(files), broken)
}

func BenchmarkCorpus(b *testing.B) {
	files := corpusFiles(b)
	for b.Loop() {
		size := 0
		for path, text := range files {
			File(path, text)
			size += len(text)
		}
		b.SetBytes(int64(size))
	}
}

// longSample repeats a sample to 2,000 lines.
func longSample(b *testing.B, name string) string {
	b.Helper()
	text := sample(b, name)
	body := text[max(strings.Index(text, "//go:embed"), 0):]
	return text + strings.Repeat(body, 2000/strings.Count(body, "\n"))
}

func BenchmarkCold(b *testing.B) {
	for _, name := range []string{"sample.py", "sample.ts", "sample.go"} {
		b.Run(name, func(b *testing.B) {
			text := longSample(b, name)
			b.SetBytes(int64(len(text)))
			for i := 0; b.Loop(); i++ {
				File(fmt.Sprint(i, name), text)
			}
		})
	}
}

func BenchmarkKeystroke(b *testing.B) {
	for _, name := range []string{"sample.py", "sample.ts", "sample.go"} {
		b.Run(name, func(b *testing.B) {
			text := longSample(b, name)
			benchmarkKeystroke(b, name, text, len(text)/2+strings.Index(text[len(text)/2:], "one()"))
		})
	}
}

// BenchmarkCorpusKeystroke types a letter in the middle of each file of about 2,000 lines.
func BenchmarkCorpusKeystroke(b *testing.B) {
	files := corpusFiles(b)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		text := files[path]
		at := len(text)/2 + strings.Index(text[len(text)/2:], "(")
		if lines := strings.Count(text, "\n"); lines < 1900 || lines > 2200 {
			continue
		}
		b.Run(filepath.Base(path), func(b *testing.B) { benchmarkKeystroke(b, path, text, at) })
	}
}

func benchmarkKeystroke(b *testing.B, path, text string, at int) {
	b.Helper()
	versions := []string{text, text[:at] + "x" + text[at:]}
	File(path, versions[1])
	for i := 0; b.Loop(); i++ {
		File(path, versions[i%2])
	}
}
