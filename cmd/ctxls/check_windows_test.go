package main

import (
	"strings"
	"testing"
)

func TestAPathMayHaveBackslashesAndAnyCase(t *testing.T) {
	enter(t, map[string]string{".ctxls.toml": "", "app/agent.yaml": "model: gpt-4o\nsystem_prompt: It is {{ now }}. You sell things.\n"})
	if o := ctxls("", "check", `APP\Agent.yaml`); !strings.HasPrefix(o.stdout, "app/agent.yaml:2:") {
		t.Errorf("got %+v", o)
	}
}
