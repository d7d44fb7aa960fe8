package spelling

import (
	"fmt"
	"testing"
)

func TestCheck(t *testing.T) {
	for word, want := range map[string]string{
		"text":  "<nil>",
		"JSON":  `unknown format "JSON"; did you mean "json"?`,
		"sairf": `unknown format "sairf"; did you mean "sarif"?`,
		"xml":   `unknown format "xml"; expected one of text, json, sarif`,
	} {
		if got := fmt.Sprint(Check("format", word, []string{"text", "json", "sarif"})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
