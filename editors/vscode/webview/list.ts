import { count, shortHash } from "../src/format";
import type { Breakpoint, Location, Preview, Segment } from "../src/protocol";
import { button, element, open, sentence } from "./dom";
import type { Child } from "./dom";
import { title, volatilityWords } from "./words";

/** The keys of the item lists that the user has opened. */
const unfolded = new Set<string>();

/** The segments in wire order, with the breakpoints and the end of reuse between them. */
export function list(preview: Preview): HTMLElement {
  const { segments, reuseEnd, tail, exact } = preview;
  const rows = segments.flatMap((segment, i) => {
    const cut = i === reuseEnd.segment && cutRow(preview);
    const inside = segment.reusable > 0;
    const point = segment.breakpoint;
    return [
      !inside && cut,
      segmentRow(preview, segment, i),
      inside && cut,
      point && breakpointRow(`breakpoint ${i}`, point, `${count(point.tokens, exact)} tokens · ${shortHash(point.hash)}`),
    ];
  });
  const made = element("ol", "segments", ...rows, tail && breakpointRow("tail", tail, "at the end of the conversation"));
  made.ariaLabel = "Segments of the prefix";
  made.addEventListener("keydown", (event) => moveFocus(made, event));
  return made;
}

/** A row that jumps to its source. One that has none can still be reached and read. */
function row(key: string, className: string, location: Location | undefined, ...children: Child[]): HTMLElement {
  const made = button(key, `row ${className}`, () => open(location), ...children);
  made.ariaDisabled = String(!location);
  return made;
}

function segmentRow(preview: Preview, segment: Segment, i: number): HTMLElement {
  const edited = preview.edit?.changed === true && preview.edit.segment === i;
  const names = segment.items.map(({ name }) => name).join(", ");
  const detail = segment.cause ? sentence(segment.cause) : [names || segment.excerpt];
  const source = segment.source === `${segment.name}:1` ? "" : segment.source;
  const main = row(
    `segment ${i}`,
    "segment",
    segment.location,
    element("span", `chip ${segment.volatility}`, element("span", "number", String(i + 1))),
    element(
      "span",
      "title",
      element("b", "", title(segment)),
      edited && element("span", "edited", "edited"),
      element("span", "source", [source, ...segment.tags].filter(Boolean).join(" · ")),
    ),
    element("span", "tokens", count(segment.tokens, preview.exact), element("span", "unseen", " tokens")),
    element("span", segment.cause ? "detail" : "detail excerpt", ...detail),
    element("span", "changes", volatilityWords[segment.volatility]),
  );
  return element("li", "", main, segment.items.length > 1 && items(preview, segment, i));
}

function items(preview: Preview, segment: Segment, i: number): HTMLElement {
  const key = `${preview.id} items ${i}`;
  const summary = element("summary", "", `${segment.items.length} ${["tools", "skills"].includes(segment.kind) ? segment.kind : "items"}`);
  summary.dataset.key = key;
  const rows = segment.items.map((item, n) =>
    row(`${key} ${n}`, "item", item.location, element("span", "title", item.name), element("span", "tokens", count(item.tokens, preview.exact))),
  );
  const made = element("details", "", summary, ...rows);
  made.open = unfolded.has(key);
  made.addEventListener("toggle", () => (made.open ? unfolded.add(key) : unfolded.delete(key)));
  return made;
}

function breakpointRow(key: string, { ttl, location }: Breakpoint, where: string): HTMLElement {
  const words = ["Breakpoint", ttl, where].filter(Boolean).join(" · ");
  return element("li", "", row(key, "breakpoint", location, element("span", "diamond"), element("span", "", words)));
}

function cutRow({ reuseEnd: { reason, location } }: Preview): HTMLElement {
  const words = element("span", "", element("b", "", "Reuse ends here. "), ...sentence(reason));
  return element("li", "", row("cut", "reuse-end", location, element("span", "cut-mark"), words));
}

function moveFocus(within: HTMLElement, event: KeyboardEvent): void {
  const stops = [...within.querySelectorAll<HTMLElement>("li > .row, summary, details[open] .row")];
  const at = stops.findIndex((stop) => stop === event.target);
  const targets: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: stops.length - 1 };
  const next = stops[targets[event.key] ?? -1];
  if (next) {
    event.preventDefault();
    next.focus();
  }
}
