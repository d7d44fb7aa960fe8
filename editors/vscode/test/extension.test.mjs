import assert from "node:assert/strict";
import { chmod, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { Editor, eventually, writeFiles } from "./editor.mjs";

const hostile = "<img src=x onerror=alert(1)>";

const project = {
  ".ctxls.toml": "[rules]\ntool-order = \"info\"\n\n",
  "agent.yaml": `name: support
model: claude-sonnet-4-6
system_prompt:
  base: { file: prompts/base.md }
memory: [notes.md]
middleware:
  - memory
  - prompt_caching
`,
  "other-agent.yaml": `name: "${hostile}"\nmodel: claude-sonnet-4-6\nsystem_prompt: "You say ${hostile} to everyone."\n`,
  "prompts/base.md": `You answer for a bicycle shop.\n\n${"Look up the order before you say anything about it.\n".repeat(150)}`,
  "notes.md": "The workshop is closed on Mondays.\n",
  "shopping.txt": "milk\n",
};

// A server that starts well and dies on its first question.
const crashing = `#!/usr/bin/env node
process.stdin.on("data", (data) => {
  if (data.includes('"initialize"')) {
    const answer = JSON.stringify({ jsonrpc: "2.0", id: 0, result: { capabilities: {} } });
    process.stdout.write("Content-Length: " + answer.length + "\\r\\n\\r\\n" + answer);
  } else if (data.includes("ctxls/agents")) {
    process.exit(1);
  }
});
`;

// The steps share one window, and each starts where the last one ended.
describe("in a trusted workspace", () => {
  let editor, page, preview;
  let failed = false;
  const step = (name, run) =>
    it(name, async () => {
      assert.ok(!failed, "an earlier step failed");
      failed = true;
      await run().catch(async (error) => {
        await editor.describe();
        throw error;
      });
      failed = false;
    });
  const hash = () => preview.locator(".hash b").innerText();

  before(async () => {
    editor = await Editor.launch((folder) => writeFiles(folder, project));
    ({ page, preview } = editor);
  });
  after(() => editor?.close());

  step("sees a diagnostic", async () => {
    await editor.open("agent.yaml", 7, 6);
    await editor.see(page.locator(".squiggly-warning"), "attached");
    await eventually(async () => {
      await editor.command("Show or Focus Hover");
      await page.locator(".monaco-hover", { hasText: "memory-before-cache" }).waitFor();
    });
  });

  step("applies its fix", async () => {
    await eventually(async () => {
      await editor.command("Quick Fix...");
      await page.locator(".action-widget .monaco-list-row.focused", { hasText: /Move .memory. after/ }).waitFor();
    });
    await page.keyboard.press("Enter");
    await editor.see(page.locator(".squiggly-warning"), "detached");
    await eventually(async () => {
      await page.keyboard.press("Control+S");
      assert.match(await readFile(path.join(editor.folder, "agent.yaml"), "utf8"), /- prompt_caching\n {2}- memory\n/);
    });
  });

  step("reads a hover", async () => {
    await editor.open("agent.yaml", 4, 20);
    await eventually(async () => {
      await editor.command("Show or Focus Hover");
      await page.locator(".monaco-hover", { hasText: /1,\d{3} tokens/ }).waitFor();
    });
  });

  step("opens the preview from the code lens", async () => {
    await eventually(async () => {
      await page.keyboard.press("Escape");
      await page.locator(".codelens-decoration a", { hasText: "reusable" }).first().click();
      await page.locator(".tab", { hasText: "Prefix of support" }).waitFor();
    });
    await editor.see(preview.getByRole("heading", { name: "support" }));
    assert.equal(await preview.locator(".piece").count(), await preview.locator(".segment").count());
    await editor.see(editor.status.getByText(await hash()));
  });

  step("jumps to a source", async () => {
    await eventually(async () => {
      await preview.getByRole("button", { name: "prompts/base.md" }).click();
      await editor.activeTab("base.md").waitFor();
    });
    await editor.see(editor.line("You answer for a bicycle shop."));
  });

  step("sees the hash change while typing", async () => {
    const saved = await hash();
    await editor.open("prompts/base.md", 2);
    await page.keyboard.type("Be brief.");
    await editor.see(editor.status.getByText("prefix changed"));
    await editor.see(preview.locator(".banner.warning"));
    await eventually(async () => {
      const edited = await hash();
      assert.notEqual(edited, saved);
      assert.ok((await editor.status.innerText()).includes(edited));
    });
  });

  step("shows the diff and the text", async () => {
    await editor.command("ctxls: Show What Unsaved Edits Change");
    await editor.see(editor.line("+Be brief."));
    await editor.command("ctxls: Show Prefix as Text");
    await editor.see(editor.line("│ Be brief."));
    await editor.command("ctxls: Show Prefix Preview");
  });

  step("jumps by keyboard", async () => {
    await eventually(async () => {
      await preview.locator(".segment").first().focus();
      const onMemory = preview.locator(".segment:focus", { hasText: "notes.md" });
      for (let presses = 0; presses < 5 && (await onMemory.count()) === 0; presses++) {
        await page.keyboard.press("ArrowDown");
      }
      await onMemory.press("Enter");
      await editor.activeTab("notes.md").waitFor();
    });
  });

  step("follows the active file, and keeps its text as text", async () => {
    await editor.open("other-agent.yaml");
    await editor.see(preview.getByRole("heading", { name: hostile }));
    assert.equal(await preview.locator("img").count(), 0);
    await editor.open("shopping.txt");
    await editor.see(editor.status, "hidden");
  });

  step("picks an agent and a model", async () => {
    await eventually(async () => {
      await editor.command("ctxls: Pick Agent");
      await page.getByPlaceholder("Agent or harness").waitFor();
      await editor.choose("support");
      await preview.getByRole("heading", { name: "support" }).waitFor();
    });
    await eventually(async () => {
      await editor.command("ctxls: Pick Model");
      await page.getByPlaceholder("Model to count").waitFor();
      await editor.choose("claude-opus-5");
      await preview.getByRole("button", { name: "claude-opus-5" }).waitFor();
    });
  });

  step("explains and completes the config file", async () => {
    await editor.open(".ctxls.toml", 2, 3);
    await eventually(async () => {
      await editor.command("Show or Focus Hover");
      await page.locator(".monaco-hover", { hasText: /order/i }).waitFor();
    });
    await editor.open(".ctxls.toml", 3);
    await eventually(async () => {
      await editor.command("Trigger Suggest");
      await page.locator(".suggest-widget", { hasText: "dynamic-prompt" }).waitFor();
    });
  });

  step("says what to do about a missing, broken or crashing server, and recovers", async () => {
    await editor.open("agent.yaml");
    for (const program of ["/no/such/ctxls", "/bin/false"]) {
      await editor.configure({ "ctxls.serverPath": program });
      await editor.see(editor.notification(`could not start ${program}`));
    }
    const program = path.join(editor.home, "crashing.js");
    await writeFile(program, crashing, { mode: 0o755 });
    await editor.configure({ "ctxls.serverPath": program });
    await editor.see(editor.notification("keeps crashing"));
    await editor.configure({});
    await editor.see(editor.status.getByText("prefix changed")); // the unsaved edit is still known
  });
});

describe("in an untrusted workspace", () => {
  it("works, and runs only the bundled server", async (t) => {
    const editor = await Editor.launch(
      async (folder, editor) => {
        const program = path.join(folder, "server.sh");
        await writeFiles(folder, { ...project, "server.sh": "#!/bin/sh\nexit 1\n", ".vscode/settings.json": JSON.stringify({ "ctxls.serverPath": program }) });
        await chmod(program, 0o755);
        await editor.configure({ "ctxls.serverPath": program });
      },
      { trusted: false },
    );
    t.after(() => editor.close());
    await editor.open("agent.yaml");
    await editor.see(editor.page.locator(".statusbar-item", { hasText: "Restricted Mode" }));
    await editor.see(editor.status.getByText("tokens"));
    await editor.see(editor.page.locator(".squiggly-warning"), "attached");
    await editor.command("ctxls: Apply Safe Fixes to the Workspace");
    await editor.see(editor.page.locator(".squiggly-warning"), "detached");
  });
});
