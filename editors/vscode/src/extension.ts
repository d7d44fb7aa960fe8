import * as vscode from "vscode";
import { Commands } from "./commands";
import { Focus } from "./focus";
import { Panel } from "./panel";
import { describeConfigFile } from "./schema";
import { Server } from "./server";
import { showStatus } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context.extensionPath, {
    // Code lenses and code actions open this extension's views, not the server's.
    executeCommand: async (command, args, next): Promise<unknown> => {
      if (command !== "ctxls.showPreview" && command !== "ctxls.showDiff") {
        return next(command, args);
      }
      await focus.pick(String(args[0]));
      return command === "ctxls.showPreview" ? commands.preview() : commands.showDocument("diffUri");
    },
  });
  const focus = new Focus(server);
  const panel = new Panel(context.extensionUri, focus);
  const commands = new Commands(server, focus, panel);

  context.subscriptions.push(
    focus,
    panel,
    commands.register(),
    showStatus(server, focus),
    describeConfigFile(),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("ctxls.model")) {
        server.model = undefined;
      }
      if (change.affectsConfiguration("ctxls")) {
        await server.restart();
      }
    }),
  );
  running = server;
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
