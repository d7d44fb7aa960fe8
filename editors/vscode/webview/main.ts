import { count, shortHash } from "../src/format";
import type { Preview, View } from "../src/protocol";
import { bar } from "./bar";
import { actionButton, element, host, sentence } from "./dom";
import { list } from "./list";
import { percent } from "./words";

function header(preview: Preview): HTMLElement {
  const figure = (className: string, value: string, label: string): HTMLElement =>
    element("p", className, element("b", "", value), ` ${label}`);
  return element(
    "header",
    "",
    element("h1", "", preview.name),
    element(
      "nav",
      "",
      actionButton("pickModel", preview.model || "Pick a model", "Pick another model"),
      actionButton("pickAgent", "Other agents", "Pick another agent or harness"),
      actionButton("text", "Full text", "Show the prefix as text"),
    ),
    element(
      "div",
      "figures",
      figure("size", count(preview.tokens, preview.exact), "tokens"),
      figure("share", percent(preview.reusable, preview.tokens), "reusable"),
      figure("hash", shortHash(preview.hash), "hash"),
    ),
  );
}

function banner({ edit }: Preview, stale: boolean): HTMLElement | undefined {
  if (stale) {
    return element("p", "banner", "This is the last prefix that could be read. The agent is gone, or its file has an error.");
  }
  return edit && element(
    "p",
    edit.changed ? "banner warning" : "banner",
    element("span", "", element("b", "", "Unsaved edit: "), ...sentence(edit.summary)),
    edit.changed && actionButton("diff", "Show diff", "Show what the edit changes"),
  );
}

function page({ preview, stale }: View): HTMLElement {
  if (!preview) {
    const invitation = element("p", "", "Open an agent's definition, a prompt, or an instruction file such as AGENTS.md.");
    return element("main", "", invitation, actionButton("pickAgent", "Pick an agent", "Pick an agent or harness"));
  }
  const notes = [preview.cost, ...preview.notes].filter(Boolean).map((note) => element("p", "", ...sentence(note)));
  // The banner comes after the bar, so that the bar stays put while the user types.
  return element("main", "", header(preview), bar(preview), banner(preview, stale), list(preview), element("footer", "", ...notes));
}

let shown = "";

function show(view: View): void {
  // A redraw between a press and a release would swallow the click.
  const next = JSON.stringify(view);
  if (next === shown) {
    return;
  }
  shown = next;
  const focused = document.hasFocus() && document.activeElement instanceof HTMLElement ? document.activeElement.dataset.key : undefined;
  document.querySelector("main")?.replaceWith(page(view));
  if (focused !== undefined) {
    document.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
  const status = document.querySelector("[role=status]");
  const news = view.preview?.edit?.changed ? "The unsaved edit changes the prefix." : "";
  if (status && status.textContent !== news) {
    status.textContent = news;
  }
}

window.addEventListener("message", (event: MessageEvent<View>) => show(event.data));
host.postMessage({ type: "ready" });
