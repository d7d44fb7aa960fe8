// Drives real VS Code: code-server, in Chromium, with the packaged extension.
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

/** How long anything may take. A busy machine is slow, and a pass never waits this long. */
const patience = 180_000;

const quietSettings = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

export async function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), content);
  }
}

/**
 * Repeats a step until it passes. VS Code drops a key that comes too early and
 * closes a widget when something else opens, so a step must be safe to repeat.
 */
export async function eventually(step) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(250);
    }
  }
}

export class Editor {
  /** Opens a new folder, which `fill` is given first. */
  static async launch(fill, { settings = {}, trusted = true, screen = {} } = {}) {
    const editor = new Editor();
    try {
      editor.home = await realpath(await mkdtemp(path.join(tmpdir(), "ctxls-vscode-")));
      editor.folder = path.join(editor.home, "support-agent");
      await writeFiles(editor.home, { "data/User/settings.json": JSON.stringify({ ...quietSettings, ...settings }) });
      await fill(editor.folder, editor);
      await editor.#open(trusted, screen);
      return editor;
    } catch (error) {
      await editor.close();
      throw error;
    }
  }

  #server;
  #browser;
  #interrupted;

  async #open(trusted, screen) {
    const { CODE_SERVER, CHROMIUM, VSIX, PATH } = process.env;
    const password = randomUUID();
    const env = { PATH: path.dirname(CODE_SERVER) + path.delimiter + PATH, HOME: this.home, PASSWORD: password, EXTENSIONS_GALLERY: "{}" };
    const folders = ["--user-data-dir", path.join(this.home, "data"), "--extensions-dir", path.join(this.home, "extensions")];
    await promisify(execFile)(CODE_SERVER, [...folders, "--install-extension", VSIX], { env, timeout: patience });

    const flags = ["--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-getting-started-override", "--disable-proxy"];
    this.#server = spawn(CODE_SERVER, [...folders, ...flags, ...(trusted ? ["--disable-workspace-trust"] : [])], { env, detached: true });
    // The server has a process group of its own, so it would outlive an interrupted test.
    this.#interrupted = () => this.close().finally(() => process.exit(1));
    process.once("SIGINT", this.#interrupted).once("SIGTERM", this.#interrupted);
    let log = "";
    for (const stream of [this.#server.stdout, this.#server.stderr]) {
      stream.on("data", (data) => (log += data));
    }
    const url = await eventually(() => /listening on (http:\S+\/)/.exec(log)?.[1] ?? Promise.reject(new Error(`code-server did not start:\n${log}`)));

    const args = ["--disable-gpu", "--disable-quic", "--no-proxy-server", "--disable-background-networking", "--disable-component-update"];
    this.#browser = await chromium.launch({ executablePath: CHROMIUM, args, timeout: patience });
    const context = await this.#browser.newContext({ viewport: { width: 1400, height: 900 }, ...screen });
    this.page = await context.newPage();
    this.page.setDefaultTimeout(15_000);
    this.page.setDefaultNavigationTimeout(patience);
    await this.page.goto(`${url}login`);
    await this.page.locator("input[name=password]").fill(password, { timeout: patience });
    await Promise.all([this.page.waitForURL((to) => !to.pathname.endsWith("login"), { waitUntil: "commit" }), this.page.keyboard.press("Enter")]);
    await this.page.goto(`${url}?folder=${encodeURIComponent(this.folder)}`);
    await this.see(this.page.getByRole("treeitem"));
  }

  async close() {
    await this.#browser?.close();
    if (this.#server && this.#server.exitCode === null && this.#server.signalCode === null) {
      process.off("SIGINT", this.#interrupted).off("SIGTERM", this.#interrupted);
      process.kill(-this.#server.pid, "SIGKILL"); // its process group
      await once(this.#server, "exit");
    }
    await rm(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Prints what is on the screen, to explain a failure. */
  async describe() {
    console.error(await this.page.locator(".monaco-workbench").innerText());
  }

  /** Replaces the settings of this machine, as the user would. */
  configure(settings) {
    return writeFiles(this.home, { "data/Machine/settings.json": JSON.stringify(settings) });
  }

  see(locator, state = "visible") {
    return locator.first().waitFor({ state, timeout: patience });
  }

  get status() {
    return this.page.locator('.statusbar-item[id="ctxls.ctxls.prefix"]');
  }

  get preview() {
    return this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  /** The line of an editor that has the text. Editors draw spaces as no-break spaces. */
  line(text) {
    const pattern = text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replaceAll(" ", "\\s");
    return this.page.locator(".editor-instance .view-line", { hasText: new RegExp(pattern) });
  }

  activeTab(name) {
    return this.page.locator(".editor-group-container.active .tab.active", { hasText: name });
  }

  notification(text) {
    return this.page.locator(".notification-list-item-message", { hasText: text });
  }

  /** Types into the open quick pick, and chooses the row that has the label. */
  async choose(query, label = query) {
    await this.page.locator(".quick-input-box input").fill(query);
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  async #quickOpen(query, label) {
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.locator(".command-center-center").click();
      await this.choose(query, label);
    });
  }

  command(title) {
    return this.#quickOpen(`>${title}`, title);
  }

  /** Opens a file in the first group, with the cursor at a line and column. */
  async open(name, line = 1, column = 1) {
    await eventually(async () => {
      await this.command("View: Focus First Editor Group");
      await this.#quickOpen(`${name}:${line}:${column}`, path.basename(name));
      await this.activeTab(path.basename(name)).waitFor();
      await this.page.locator(".statusbar-item", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
    });
  }
}
