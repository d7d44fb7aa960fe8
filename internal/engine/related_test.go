package engine_test

import "testing"

func TestOrderInAPromptFileLeadsBackToItsManifest(t *testing.T) {
	findings := project{
		"agent.yaml": "model: gpt-4.1\nsystem_prompt_file: fixer.md\n",
		"fixer.md":   "You fix builds. Always read the whole file before you change it.\n",
	}.check().Findings
	if len(findings) != 1 || len(findings[0].Related) != 1 || findings[0].Related[0].Path != "agent.yaml" {
		t.Errorf("findings = %+v, want one that is related to agent.yaml", findings)
	}
}
