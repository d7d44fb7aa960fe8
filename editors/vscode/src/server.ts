import { constants } from "node:fs";
import { access } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import type { ErrorHandler, Middleware } from "vscode-languageclient/node";
import type { Requests } from "./protocol";

/** After this many crashes within the period, the server stays down. */
const mostCrashes = 3;
const crashPeriod = 5 * 60_000;

/** Runs the language server, and says what to do when it cannot. */
export class Server {
  readonly log = vscode.window.createOutputChannel("ctxls", { log: true });
  /** Why the server is down, if it should be up. */
  failure: string | undefined;
  /** The model that the user picked in this window. It outlasts a restart. */
  model: string | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when a prefix may have changed, or the server came or went. */
  readonly onDidChange = this.changed.event;

  private client: LanguageClient | undefined;
  private transition: Promise<void> = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly middleware: Middleware,
  ) {}

  /** Starts the server, or starts it again. Calls take turns. */
  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.shutDown();
      await this.start();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.shutDown());
  }

  /** Resolves once no start is under way, to whether the server runs. */
  async ready(): Promise<boolean> {
    await this.transition;
    return this.client?.state === State.Running;
  }

  /** Gives undefined if the server is down or fails; the log says why. */
  async request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1] | undefined> {
    try {
      return this.client?.state === State.Running ? await this.client.sendRequest<Requests[M][1]>(method, params) : undefined;
    } catch (error) {
      this.log.warn(`${method} failed`, error);
      return undefined;
    }
  }

  async reportFailure(): Promise<void> {
    const commands: Record<string, [string, ...string[]]> = {
      Restart: ["ctxls.restart"],
      "Show Logs": ["ctxls.logs"],
      "Open Settings": ["workbench.action.openSettings", "ctxls.serverPath"],
    };
    const choice = await vscode.window.showErrorMessage(this.failure ?? "The ctxls server is not running.", ...Object.keys(commands));
    const command = commands[choice ?? ""];
    if (command) {
      await vscode.commands.executeCommand(...command);
    }
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.transition = this.transition.then(step);
    return this.transition;
  }

  private async shutDown(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is killed, which is all that is wanted here.
    await client?.dispose().catch(() => undefined);
  }

  private async start(): Promise<void> {
    this.failure = undefined;
    const chosen = vscode.workspace.isTrusted ? settings().get<string>("serverPath", "") : "";
    const command = chosen || path.join(this.extensionPath, "server", process.platform === "win32" ? "ctxls.exe" : "ctxls");
    const remedy = chosen
      ? "Set ctxls.serverPath to the absolute path of the ctxls program, or clear it to use the bundled one."
      : "Install the extension's package for this platform, or set ctxls.serverPath.";
    try {
      // A relative path would run a program from the project.
      if (!path.isAbsolute(command)) {
        throw new Error("the path is not absolute");
      }
      await access(command, constants.X_OK);
      this.client = this.newClient(command);
      await this.client.start();
    } catch (error) {
      this.log.error(`Could not start ${command}`, error);
      this.fail(`ctxls could not start ${command}. ${remedy}`);
    }
  }

  private newClient(command: string): LanguageClient {
    const client = new QuietClient("ctxls", { command, args: ["serve"] }, {
      // The server knows which files are an agent's, and is silent on the rest.
      documentSelector: [{ scheme: "file" }, { scheme: "ctxls" }],
      initializationOptions: () => ({
        model: this.model ?? settings().get("model"),
        userFiles: settings().get("userFiles"),
        codeLens: settings().get("codeLens"),
        inlayHints: settings().get("inlayHints"),
        notifyPrefix: true,
      }),
      middleware: this.middleware,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: this.crashHandler(),
    });
    client.onNotification("ctxls/didChangePrefix", () => this.changed.fire());
    client.onDidChangeState(() => this.changed.fire());
    return client;
  }

  private crashHandler(): ErrorHandler {
    let crashes: number[] = [];
    return {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: () => {
        const started = this.client?.initializeResult !== undefined;
        crashes = [...crashes.filter((time) => time > Date.now() - crashPeriod), Date.now()];
        if (started && crashes.length < mostCrashes) {
          return { action: CloseAction.Restart, handled: true };
        }
        if (started) {
          this.fail("The ctxls server keeps crashing and was stopped. The logs say why.");
        }
        return { action: CloseAction.DoNotRestart, handled: true };
      },
    };
  }

  private fail(message: string): void {
    this.failure = message;
    this.changed.fire();
    void this.reportFailure();
  }
}

/** Logs the library's errors without its pop-ups, which name no remedy. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("ctxls");
}
