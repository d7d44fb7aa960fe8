package secret

import (
	"strings"
	"testing"
)

func TestInline(t *testing.T) {
	for command, want := range map[string]string{
		`API_TOKEN=abc date`:                           "abc",
		`export DB_PASS='abc'`:                         "abc",
		`export API_TOKEN='#a@b!c$d'; date`:            "#a@b!c$d",
		`api_key = "abc"`:                              "abc",
		`["serve", "--api-key", "abc"]`:                "abc",
		`tool --auth-token abc --verbose`:              "abc",
		`curl -H \"Authorization: Bearer abc\" host`:   "abc",
		`curl -H 'X-Tenant: abc' -u me:def host`:       "abc def",
		`psql postgres://me:abc@db/x`:                  "abc",
		`TOKEN=$(cat file) KEY=${KEY} date -u +%H:%M`:  "",
		`max_tokens: 4096, keywords: [a], sort -u a.b`: "",
	} {
		if got := strings.Join(Inline(command), " "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
		if want != "" && (!MayBeOn("hooks/start", command) || MayBeOn("notes.md", command)) {
			t.Errorf("%s: it is private in a hook, and only there", command)
		}
	}
}

func TestHide(t *testing.T) {
	for command, want := range map[string]string{
		`git -c user.password='p@ss' status`:  `git -c user.password='***' status`,
		`PASSWORD='a b&c;key=d' date`:         `PASSWORD='***' date`,
		`TOKEN=\"a b\" date`:                  `TOKEN=\"***\" date`,
		`git -c a.token=ab -c b.token=abcd`:   `git -c a.token=*** -c b.token=***`,
		`git log --grep=key:a --date=short`:   `git log --grep=key:*** --date=short`,
		`git fetch https://me:abc@host; date`: `git fetch https://me:***@host; date`,
	} {
		if got := Hide(command); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzHide(f *testing.F) {
	f.Add(`TOKEN=a curl -u me:b -H "X: c" https://me:d@host`)
	f.Fuzz(func(t *testing.T, command string) {
		hidden := Hide(command)
		for _, value := range Inline(command) {
			if !strings.Contains(value, "*") && strings.Count(hidden, value) >= strings.Count(command, value) {
				t.Errorf("%q still has %q", hidden, value)
			}
		}
	})
}
