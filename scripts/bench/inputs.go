//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A project is the text of each file, by path.
type project map[string]string

// write puts a project in a new folder.
func (b *bench) write(files project) (string, error) {
	dir, err := os.MkdirTemp(b.scratch, "project-")
	if err != nil {
		return "", err
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// A writer makes seeded prose in which no two lines are alike. Its words include
// those that the prose rules look for.
type writer struct {
	*rand.Rand
	words []string
}

func newWriter() writer {
	return writer{rand.New(rand.NewPCG(1, 2)), strings.Fields(`the a each every before after when unless with from into and or
		read run check keep write review update build test deploy change commit branch file folder module package service
		handler schema migration request response error log release config database customer order invoice current small
		public failing slow should must never always first then only documentation dependency environment`)}
}

func (w writer) sentence() string {
	words := make([]string, 8+w.IntN(10))
	for i := range words {
		words[i] = w.words[w.IntN(len(w.words))]
	}
	text := strings.Join(words, " ")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func (w writer) markdown(size int) string {
	var text strings.Builder
	for i := 1; text.Len() < size; i++ {
		fmt.Fprintf(&text, "## Part %d\n\n%s %s\n\n- `src/part%[1]d/`: %[4]s\n- %s\n\n```sh\nmake check-%[1]d\n```\n\n",
			i, w.sentence(), w.sentence(), w.sentence(), w.sentence())
	}
	return text.String()
}

func promptFile(size int) project {
	text := newWriter().markdown(size)
	middle := len(text)/2 + strings.Index(text[len(text)/2:], "## Part")
	return project{"CLAUDE.md": text[:middle] + "This is " + cursor + ".\n\n" + text[middle:]}
}

// manifest holds the large prompts, since Claude Code skips a CLAUDE.md of 5 MB.
func manifest(size int) project {
	return project{
		"agent.yaml": "name: support\nmodel: claude-sonnet-4-5\nsystem_prompt_file: prompt.md\n",
		"prompt.md":  newWriter().markdown(size),
	}
}

func skills(count int) project {
	w, files := newWriter(), promptFile(5_600)
	for i := range count {
		files[fmt.Sprintf(".claude/skills/task-%d/SKILL.md", i)] =
			fmt.Sprintf("---\nname: task-%d\ndescription: %s %s\n---\n\n%s", i, w.sentence(), w.sentence(), w.markdown(3_000))
	}
	return files
}

// requests is the worst case for searches: each file's callers are looked for.
func requests(count int) project {
	w, files := newWriter(), project{}
	for i := range count {
		files[fmt.Sprintf("part%d/ask%d.py", i/50, i)] = fmt.Sprintf(`import anthropic

def ask_%[1]d(client, team, history):
    return client.messages.create(model="claude-sonnet-4-5", system=f"You support {team}. %[2]s", messages=history)

def main(client):
    return ask_%[1]d(client, "billing", [])
`, i, w.sentence())
	}
	return files
}

// A language is the pieces of a generated program. In them # stands for a
// number, and PROSE for a sentence.
type language struct {
	name, agentPath, modulePath string
	// function is ordinary code. The rest is the agent, which has importLine,
	// tool and toolName once for each tool.
	function, importLine, tool, toolName, agent string
}

// project is an agent of 2,000 lines, among modules of about 100 lines. Its prompt
// holds the time, and each of its 40 tools calls into another module.
func (l language) project(count int) project {
	w, files := newWriter(), project{}
	fill := func(piece string, n int) string {
		return strings.NewReplacer("#", fmt.Sprint(n), "PROSE", w.sentence()).Replace(piece)
	}
	repeat := func(piece string, from, times int) string {
		var text strings.Builder
		for i := range times {
			text.WriteString(fill(piece, from+i))
		}
		return text.String()
	}
	const tools, perModule = 40, 8
	for i := range count - 1 {
		files[fill(l.modulePath, i)] = fill(strings.ReplaceAll(l.function, "total_#", "main_total_#"), i) + repeat(l.function, i*perModule, perModule-1)
	}
	head := repeat(l.importLine, 0, tools) + repeat(l.tool, 0, tools)
	agent := strings.NewReplacer("GUIDE", repeat("PROSE\n", 0, 40)+"This is "+cursor+".\n", "NAMES", repeat(l.toolName, 0, tools)).Replace(l.agent)
	rest := (2_000 - strings.Count(head+agent, "\n")) / strings.Count(l.function, "\n")
	files[l.agentPath] = head + repeat(l.function, 0, rest/2) + agent + repeat(l.function, rest/2, rest-rest/2)
	return files
}
