package lower

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var samples = []string{"sample.py", "sample.ts", "sample.jsx", "sample.go"}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func printed(path, text string) string {
	var b strings.Builder
	for _, stmt := range File(path, text).Body {
		b.WriteString(show(stmt) + "\n")
	}
	return b.String()
}

func TestSamples(t *testing.T) {
	for _, name := range samples {
		t.Run(name, func(t *testing.T) {
			text := sample(t, name)
			if errors := File(name, text).Errors; errors != nil {
				t.Errorf("errors at %v", errors)
			}
			got := printed(name, text)
			if *update {
				if err := os.WriteFile(filepath.Join("testdata", name+".golden"), []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if want := sample(t, name+".golden"); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}
