// Takes the pictures for the docs: test/run screenshots FOLDER
import { cp } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor, writeFiles } from "./editor.mjs";

for (const [name, theme] of [["dark", "Dark Modern"], ["light", "Light Modern"], ["contrast", "Default High Contrast"]]) {
  const editor = await Editor.launch(
    async (folder) => {
      await cp("../../examples/support-agent", folder, { recursive: true });
      await writeFiles(folder, { ".ctxls.toml": "" });
    },
    {
      settings: { "workbench.colorTheme": theme, "workbench.activityBar.location": "hidden", "editor.fontSize": 13, "editor.wordWrap": "on", "window.title": "${rootName}" },
      screen: { viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.5 },
    },
  );
  const shoot = async (suffix) => {
    await sleep(1500); // for animations
    await editor.page.screenshot({ path: path.join(process.argv[2], `vscode-${name}${suffix}.png`) });
  };
  try {
    await editor.open("agent.yaml");
    await editor.command("View: Close Primary Side Bar");
    await editor.see(editor.status);
    await editor.command("ctxls: Show Prefix Preview");
    await editor.see(editor.preview.locator(".bar"));
    await editor.open("agent.yaml", 6, 27);
    await editor.command("Show or Focus Hover");
    await editor.page.mouse.move(900, 10);
    await shoot("");
    await editor.open("prompts/base.md", 3);
    await editor.page.keyboard.type("Always be brief.");
    await shoot("-edit");
  } finally {
    await editor.close();
  }
}
