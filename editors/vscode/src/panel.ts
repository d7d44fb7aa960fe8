import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Focus } from "./focus";
import type { Action, FromWebview, Location } from "./protocol";

const viewType = "ctxls.prefix";
const actions: readonly Action[] = ["pickAgent", "pickModel", "text", "diff"];

/** The picture of the prefix, beside the editor. */
export class Panel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private readonly files: vscode.Uri;
  private readonly listeners: vscode.Disposable[];

  constructor(
    extension: vscode.Uri,
    private readonly focus: Focus,
  ) {
    this.files = vscode.Uri.joinPath(extension, "dist");
    this.listeners = [
      focus.onDidChange(() => this.update()),
      vscode.window.registerWebviewPanelSerializer(viewType, {
        deserializeWebviewPanel: (panel) => {
          this.adopt(panel);
          return Promise.resolve();
        },
      }),
    ];
  }

  /** The column for the prefix's text and diff, which leaves the source in view. */
  get column(): vscode.ViewColumn {
    return this.panel?.viewColumn ?? vscode.ViewColumn.Beside;
  }

  /** Opens the panel and leaves the cursor where it is. Asked again, it takes the focus. */
  show(): void {
    if (this.panel) {
      this.panel.reveal(undefined, !this.panel.visible);
    } else {
      this.adopt(vscode.window.createWebviewPanel(viewType, "Prefix", { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true }));
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel?.dispose();
    this.panel = panel;
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: FromWebview) => this.receive(message));
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [this.files] };
    panel.webview.html = this.page(panel.webview);
  }

  /** The page is fixed. Project text reaches it only in messages, and is set as text. */
  private page(webview: vscode.Webview): string {
    const nonce = randomUUID();
    const file = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(this.files, name)).toString();
    const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
    return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Prefix</title>
<link rel="stylesheet" href="${file("style.css")}">
</head>
<body><main></main><div role="status" class="unseen"></div><script nonce="${nonce}" src="${file("webview.js")}"></script></body>
</html>`;
  }

  private update(): void {
    if (this.panel) {
      this.panel.title = this.focus.preview ? `Prefix of ${this.focus.preview.name}` : "Prefix";
      void this.panel.webview.postMessage(this.focus.view);
    }
  }

  private async receive(message: FromWebview): Promise<void> {
    if (message.type === "ready") {
      this.update();
    } else if (message.type === "open") {
      await this.open(message.location);
    } else if (actions.includes(message.action)) {
      await vscode.commands.executeCommand(`ctxls.${message.action}`);
    }
  }

  private async open({ uri, range: { start } }: Location): Promise<void> {
    // The source may be part of other agents too; the panel stays on this one.
    if (this.focus.preview) {
      void this.focus.pick(this.focus.preview.id);
    }
    const column = this.focus.editor?.viewColumn ?? vscode.ViewColumn.One;
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      viewColumn: column === this.panel?.viewColumn ? vscode.ViewColumn.Beside : column,
      selection: new vscode.Range(start.line, start.character, start.line, start.character),
    });
  }
}
