package rig

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// All lists the harnesses that the rig can run.
var All = []*Harness{ClaudeCode, Codex, GeminiCLI, Pi, OpenCode}

// platform is the suffix of the npm packages that hold native programs.
var platform = "linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)

// ClaudeCode speaks Anthropic's Messages API.
var ClaudeCode = &Harness{
	Name: "claude-code", Package: "@anthropic-ai/claude-code", Version: "2.1.358", Model: "claude-opus-5-6",
	entry: "@anthropic-ai/claude-code-" + platform + "/claude",
	launch: func(s Session, url string) launch {
		return launch{
			args: slices.Concat([]string{"--model", s.Model}, s.Args, []string{"-p", s.Prompt}),
			env: []string{
				"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=dummy",
				"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1",
			},
		}
	},
}

// Codex speaks OpenAI's Responses API.
var Codex = &Harness{
	Name: "codex", Package: "@openai/codex", Version: "0.177.4", Model: "gpt-6.3-astra",
	entry: "@openai/codex/bin/codex.js",
	launch: func(s Session, url string) launch {
		return launch{
			args: slices.Concat([]string{"exec", "-m", s.Model}, s.Args, []string{s.Prompt}),
			env:  []string{"MOCK_KEY=dummy"},
			home: map[string]string{".codex/config.toml": fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false
analytics = { enabled = false }
model_providers.mock = { name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
`, url, s.Root)},
		}
	},
}

// GeminiCLI speaks the Gemini API.
var GeminiCLI = &Harness{
	Name: "gemini-cli", Package: "@google/gemini-cli", Version: "0.72.0", Model: "gemini-3.1-pro-preview",
	entry: "@google/gemini-cli/bundle/gemini.js",
	launch: func(s Session, url string) launch {
		return launch{
			args: slices.Concat([]string{"-m", s.Model, "-y"}, s.Args, []string{"-p", s.Prompt}),
			env:  []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_CLI_TRUST_WORKSPACE=true"},
			home: map[string]string{".gemini/settings.json": `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`},
		}
	},
}

// Pi speaks Messages to anthropic/ models and Responses to openai/ models.
var Pi = &Harness{
	Name: "pi", Package: "@earendil-works/pi-coding-agent", Version: "1.11.0", Model: "anthropic/claude-sonnet-4-6",
	entry: "@earendil-works/pi-coding-agent/dist/bundle/cli.js",
	launch: func(s Session, url string) launch {
		return launch{
			args: slices.Concat([]string{"-p", "-a", "--model", s.Model}, s.Args, []string{s.Prompt}),
			env: []string{
				"PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1", "PI_TELEMETRY=0", "ANTHROPIC_API_KEY=dummy", "OPENAI_API_KEY=dummy",
			},
			home: map[string]string{".pi/agent/models.json": fmt.Sprintf(
				`{"providers": {"anthropic": {"baseUrl": "%s"}, "openai": {"baseUrl": "%[1]s/v1"}}}`, url)},
		}
	},
}

// OpenCode speaks Messages. A run takes 10 to 30 seconds.
var OpenCode = &Harness{
	Name: "opencode", Package: "opencode-ai", Version: "1.19.5", Model: "anthropic/claude-sonnet-4-6",
	entry: "opencode-" + platform + "/bin/opencode",
	launch: func(s Session, url string) launch {
		return launch{
			args: slices.Concat([]string{"run", "-m", s.Model, "--title", "t"}, s.Args, []string{s.Prompt}),
			env: []string{
				"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
				"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true",
			},
			home: map[string]string{".config/opencode/opencode.json": fmt.Sprintf(`{
  "autoupdate": false,
  "share": "disabled",
  "provider": {"anthropic": {"options": {"baseURL": "%s/v1", "apiKey": "dummy"}}}
}`, url)},
		}
	},
}
