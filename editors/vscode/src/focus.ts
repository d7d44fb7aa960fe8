import * as vscode from "vscode";
import type { Agent, Preview, View } from "./protocol";
import type { Server } from "./server";

/** Tracks the agent that the user is working on. */
export class Focus implements vscode.Disposable {
  /** The latest agent. It stays while the user looks at files that have none. */
  view: View = { stale: false };
  /** The agents that the active file is part of, best first. */
  agents: Agent[] = [];
  /** The last editor of a file. It stays while a preview has the focus. */
  editor: vscode.TextEditor | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  /** The agent that the user chose. It holds until a file of other agents is active. */
  private picked: { id: string; document: vscode.TextDocument | undefined } | undefined;
  private pending: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly server: Server) {
    this.listeners = [
      server.onDidChange(() => this.refreshSoon()),
      vscode.window.onDidChangeActiveTextEditor(() => this.refreshSoon()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === this.editor && this.agents.length > 1) {
          this.refreshSoon();
        }
      }),
    ];
  }

  get preview(): Preview | undefined {
    return this.view.preview;
  }

  pick(id: string): Promise<void> {
    this.picked = { id, document: this.editor?.document };
    return this.refresh();
  }

  /** Refreshes take turns, so an old answer never replaces a newer one. */
  refresh(): Promise<void> {
    this.pending = this.pending.then(() => this.load());
    return this.pending;
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.listeners, this.changed).dispose();
  }

  /** Merges a burst of events, without waiting for a pause in the typing. */
  private refreshSoon(): void {
    this.timer ??= setTimeout(() => {
      this.pending = this.pending.then(() => {
        this.timer = undefined;
        return this.load();
      });
    }, 30);
  }

  private async load(): Promise<void> {
    const active = vscode.window.activeTextEditor;
    if (active?.document.uri.scheme === "file") {
      this.editor = active;
    } else if (vscode.window.visibleTextEditors.length === 0) {
      this.editor = undefined;
    }
    this.agents = this.editor ? await this.agentsIn(this.editor) : [];
    const picked = this.picked;
    const movedOn = picked?.document !== this.editor?.document && this.agents.length > 0;
    if (movedOn && !this.agents.some(({ id }) => id === picked?.id)) {
      this.picked = undefined;
    }
    let preview: Preview | undefined;
    for (const agent of new Set([this.picked?.id, this.agents[0]?.id, this.preview?.id])) {
      if (agent !== undefined) {
        preview ??= (await this.server.request("ctxls/preview", { agent })) ?? undefined;
      }
    }
    this.view = { preview: preview ?? this.preview, stale: !preview };
    this.changed.fire();
  }

  private async agentsIn({ document, selection }: vscode.TextEditor): Promise<Agent[]> {
    const { line, character } = selection.active;
    const params = { textDocument: { uri: document.uri.toString() }, position: { line, character } };
    return (await this.server.request("ctxls/agents", params)) ?? [];
  }
}
