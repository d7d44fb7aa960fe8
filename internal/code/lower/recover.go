package lower

import (
	"strings"

	"github.com/ctxls/ctxls/internal/code/ir"
)

// maxCuts is how many places recovery tries, each at the cost of a parse.
const maxCuts = 3

// recoverRest wins back the declarations that an unclosed bracket swallowed. It
// cuts the file at the first of them from which the rest parses without error,
// and lowers the two sides apart.
func recoverRest(file *ir.File, path, text string) {
	damage := file.Errors[0]
	for _, stmt := range file.Body {
		if at := stmt.Pos(); at.Start <= file.Errors[0].Start && file.Errors[0].Start <= at.End {
			damage = span(damage, at)
		}
	}
	cuts := 0
	for cut := damage.Start; cuts < maxCuts; {
		lineEnd := strings.IndexByte(text[cut:damage.End], '\n')
		if lineEnd < 0 {
			return
		}
		if cut += lineEnd + 1; !startsDeclaration(text[cut:], file.Language) {
			continue
		}
		cuts++
		// Blanks keep the offsets. The other names keep the three trees apart in the cache.
		opening := ""
		if file.Language == ir.Go {
			opening = "package p"
		}
		rest := lowerWhole("rest:"+path, opening+strings.Repeat(" ", max(cut-1-len(opening), 0))+text[cut-1:])
		if rest.Errors != nil || cut <= len(opening) {
			continue
		}
		if head := lowerWhole("head:"+path, text[:cut]); head.Errors != nil {
			file.Body, file.Errors = append(head.Body, rest.Body...), head.Errors
		}
		return
	}
}

func startsDeclaration(line string, language ir.Language) bool {
	keywords := [...][]string{
		ir.Python:     {"def ", "async def ", "class ", "@"},
		ir.JavaScript: {"export ", "function ", "async function ", "class ", "const ", "let ", "interface ", "type "},
		ir.Go:         {"func ", "type ", "var ", "const "},
	}
	for _, keyword := range keywords[language] {
		if strings.HasPrefix(line, keyword) {
			return true
		}
	}
	return false
}
