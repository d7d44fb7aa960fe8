package display

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Line("a\x1b[2J\n\u202eé"), "a␛[2J␊\ufffdé"},
		{Code("plain"), "`plain`"},
		{Code("a`` <b>\n# c"), "``` a`` <b>␊# c ```"},
		{Count(1, "miss"), "1 miss"},
		{Count(2, "miss"), "2 misses"},
		{Count(3140, "turn"), "3,140 turns"},
		{Percent(999, 1000), "99%"},
		{Percent(1, 1000), "<1%"},
		{Percent(0, 0), "0%"},
		{Duration(5 * time.Minute), "5m"},
		{Duration(24 * time.Hour), "24h"},
		{Duration(373 * time.Second), "6m13s"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
