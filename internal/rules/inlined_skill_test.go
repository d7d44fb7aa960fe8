package rules

import (
	"testing"

	"github.com/ctxls/ctxls/assemble"
)

func TestInlinedSkill(t *testing.T) {
	set := on(gpt, segment(assemble.KindSkills, from("skills", words(900)))).set()
	expect(t, "listed", findings("inlined-skill", set), "")
	set.InlinedSkills = []assemble.Cause{{Origin: origin("skills"), What: "inline: true"}}
	expect(t, "inlined", findings("inlined-skill", set), "skills info: `inline: true` puts whole skill bodies in every request, about 900 tokens")
}
