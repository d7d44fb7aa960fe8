import * as vscode from "vscode";
import type { Focus } from "./focus";
import { count, shortHash } from "./format";
import type { Server } from "./server";

/** Shows the active file's prefix in the status bar, and nothing for other files. */
export function showStatus(server: Server, focus: Focus): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("prefix", vscode.StatusBarAlignment.Right, 101);
  item.name = "ctxls";
  const listener = focus.onDidChange(() => {
    const agent = focus.agents.length > 0 ? focus.preview : undefined;
    void vscode.commands.executeCommand("setContext", "ctxls.inAgent", agent !== undefined);
    if (server.failure !== undefined) {
      item.text = "$(error) ctxls";
      item.tooltip = server.failure;
      item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
    } else if (agent) {
      const figures = `${count(agent.tokens, agent.exact)} tokens · ${shortHash(agent.hash)}`;
      const changed = agent.edit?.changed ?? false;
      item.text = changed ? `$(warning) ${figures} · prefix changed` : `$(layers) ${figures}`;
      // A plain string, so that no project text is read as Markdown.
      item.tooltip = [`${agent.name}: ${agent.summary}`, agent.edit?.summary, agent.reuseEnd.reason].filter(Boolean).join("\n");
      item.backgroundColor = changed ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    } else {
      item.hide();
      return;
    }
    item.command = "ctxls.preview";
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}
