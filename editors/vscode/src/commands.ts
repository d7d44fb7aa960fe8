import * as vscode from "vscode";
import type { Focus } from "./focus";
import { withoutIcons } from "./format";
import type { Panel } from "./panel";
import type { Agent } from "./protocol";
import type { Server } from "./server";

/** The commands in the palette. */
export class Commands {
  constructor(
    private readonly server: Server,
    private readonly focus: Focus,
    private readonly panel: Panel,
  ) {}

  register(): vscode.Disposable {
    const needServer: Record<string, () => Promise<unknown>> = {
      preview: () => this.preview(),
      text: () => this.showDocument("previewUri"),
      diff: () => this.showDocument("diffUri"),
      pickAgent: () => this.pickAgent(),
      pickModel: () => this.pickModel(),
      fixFile: () => this.fixFile(),
      fixWorkspace: () => this.fix(),
    };
    return vscode.Disposable.from(
      vscode.commands.registerCommand("ctxls.restart", () => this.server.restart()),
      vscode.commands.registerCommand("ctxls.logs", () => this.server.log.show()),
      ...Object.entries(needServer).map(([name, run]) =>
        vscode.commands.registerCommand(`ctxls.${name}`, async () => ((await this.server.ready()) ? run() : this.server.reportFailure())),
      ),
    );
  }

  async preview(): Promise<void> {
    if (await this.agent()) {
      this.panel.show();
    }
  }

  async showDocument(which: "previewUri" | "diffUri"): Promise<void> {
    const agent = await this.agent();
    if (agent) {
      await vscode.window.showTextDocument(vscode.Uri.parse(agent[which]), { viewColumn: this.panel.column });
    }
  }

  /** The agent in focus. If there is none yet, the user picks one. */
  private async agent(): Promise<Agent | undefined> {
    await this.focus.refresh();
    if (this.focus.view.stale) {
      await this.pickAgent();
    }
    return this.focus.view.stale ? undefined : this.focus.preview;
  }

  private async pickAgent(): Promise<void> {
    const all = (await this.server.request("ctxls/agents", {})) ?? [];
    if (all.length === 0) {
      void vscode.window.showInformationMessage(
        "ctxls found no agent here. It looks for instruction files such as AGENTS.md, agent manifests, and code that calls a model.",
      );
      return;
    }
    const here = this.focus.agents;
    const items = [...here, ...all.filter((agent) => !here.some(({ id }) => id === agent.id))].map((agent) => ({
      id: agent.id,
      label: withoutIcons(agent.name),
      description: withoutIcons([agent.source, agent.model].filter(Boolean).join(" · ")),
      detail: agent.summary,
    }));
    const choice = await vscode.window.showQuickPick(items, { placeHolder: "Agent or harness to show", matchOnDescription: true });
    if (choice) {
      await this.focus.pick(choice.id);
    }
  }

  private async pickModel(): Promise<void> {
    const { models = [], current = "" } = (await this.server.request("ctxls/models", {})) ?? {};
    const items = ["", ...models].map((id) => ({
      id,
      label: withoutIcons(id) || "Each agent's own model",
      description: id === current ? "current" : "",
    }));
    const choice = await vscode.window.showQuickPick(items, { placeHolder: "Model to count tokens and prices for, in this window" });
    if (choice) {
      this.server.model = choice.id;
      await vscode.commands.executeCommand("ctxls.setModel", choice.id);
    }
  }

  private async fixFile(): Promise<void> {
    await this.focus.refresh();
    if (this.focus.editor) {
      await this.fix(this.focus.editor.document.uri.toString());
    } else {
      void vscode.window.showInformationMessage("Open a file to fix.");
    }
  }

  private async fix(...file: [uri?: string]): Promise<void> {
    const { fixed } = await vscode.commands.executeCommand<{ fixed: number }>("ctxls.fixAll", ...file);
    const applied = `ctxls applied ${fixed} ${fixed === 1 ? "fix" : "fixes"}.`;
    void vscode.window.showInformationMessage(fixed > 0 ? applied : "ctxls has no safe fix to apply. The light bulb offers any others.");
  }
}
