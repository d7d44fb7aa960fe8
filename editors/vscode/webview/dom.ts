import type { Action, FromWebview, Location } from "../src/protocol";

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

export const host = acquireVsCodeApi();

export type Child = Node | string | false | undefined;

/** Makes an element. Strings become text nodes, so nothing is ever parsed as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** Sets what the server put in backticks as code. */
export function sentence(text: string): Child[] {
  return text.split("`").map((piece, i) => (i % 2 === 1 ? element("code", "", piece) : piece));
}

/** Makes a button. Its key finds it again after a redraw, to keep the focus there. */
export function button(key: string, className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.dataset.key = key;
  made.addEventListener("click", onClick);
  return made;
}

export function actionButton(action: Action, label: string, title: string): HTMLButtonElement {
  const made = button(action, "link", () => host.postMessage({ type: "action", action }), label);
  made.title = title;
  return made;
}

export function open(location: Location | undefined): void {
  if (location) {
    host.postMessage({ type: "open", location });
  }
}
