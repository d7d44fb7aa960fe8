// Takes the pictures for the docs: test/run screenshots FOLDER
import { cp } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor, writeFiles } from "./editor.mjs";

for (const [name, theme] of [["dark", "Dark Modern"], ["light", "Light Modern"]]) {
  const editor = await Editor.launch(
    async (folder) => {
      await cp("../../examples/support-agent", folder, { recursive: true });
      await writeFiles(folder, { ".ctxls.toml": "" });
    },
    {
      settings: {
        "editor.fontSize": 15,
        "editor.wordWrap": "on",
        "window.title": "${rootName}",
        "workbench.activityBar.location": "hidden",
        "workbench.colorTheme": theme,
        "workbench.hover.delay": 100_000,
      },
      screen: { viewport: { width: 1560, height: 850 }, deviceScaleFactor: 1.5 },
    },
  );
  const shoot = async (suffix) => {
    await sleep(3000); // for animations
    await editor.page.screenshot({ path: path.join(process.argv[2], `vscode-${name}${suffix}.png`) });
  };
  try {
    await editor.open("agent.yaml");
    await editor.command("View: Close Primary Side Bar");
    await editor.see(editor.status);
    await editor.command("ctxls: Show Prefix Preview");
    await editor.see(editor.preview.locator(".bar"));
    // Widen the editor, so that the hover does not cover the preview.
    const { mouse } = editor.page;
    await mouse.move(780, 500);
    await mouse.down();
    await mouse.move(930, 500, { steps: 4 });
    await mouse.up();
    await editor.open("agent.yaml", 6, 27);
    await editor.command("Show or Focus Hover");
    await editor.see(editor.page.locator(".monaco-hover", { hasText: /Quick Fix/ }));
    await shoot("");
    await editor.open("prompts/base.md", 3);
    await editor.page.keyboard.type("Always be brief.");
    await shoot("-edit");
  } finally {
    await editor.close();
  }
}
