import { count } from "../src/format";
import type { Preview, Segment } from "../src/protocol";
import { element, open } from "./dom";
import { title, volatilityWords } from "./words";

/** The prefix as one bar. The list below it has the same facts for keyboards and screen readers. */
export function bar(preview: Preview): HTMLElement {
  const picture = element("div", "bar", ...preview.segments.map((segment, i) => piece(preview, segment, i)));
  picture.classList.toggle("crowded", preview.segments.length > 12);
  const figure = element("figure", "", picture, legend(preview));
  figure.ariaHidden = "true";
  return figure;
}

function piece(preview: Preview, segment: Segment, i: number): HTMLElement {
  const end = preview.reuseEnd.segment;
  const reused = i === end ? segment.reusable / Math.max(segment.tokens, 1) : Number(i < end);
  const made = element(
    "div",
    "piece",
    element("div", `block ${segment.volatility}`, element("span", "number", String(i + 1), element("span", "name", ` ${title(segment)}`))),
    element("div", "track"),
    segment.breakpoint && element("span", "diamond"),
    i === end && element("span", "cut"),
  );
  made.style.flexGrow = String(Math.max(segment.tokens, 1));
  made.style.setProperty("--reused", `${100 * reused}%`);
  made.title = `${title(segment)}: ${count(segment.tokens, preview.exact)} tokens, ${volatilityWords[segment.volatility]}`;
  made.addEventListener("click", () => open(segment.location));
  return made;
}

function legend({ segments, reuseEnd, reusable }: Preview): HTMLElement {
  const entry = (mark: string, words: string): HTMLElement => element("span", "", element("span", mark), words);
  const present = Object.entries(volatilityWords).filter(([volatility]) => segments.some((s) => s.volatility === volatility));
  return element(
    "figcaption",
    "",
    ...present.map(([volatility, words]) => entry(`swatch ${volatility}`, words)),
    segments.some((s) => s.breakpoint) && entry("diamond", "breakpoint"),
    reusable > 0 && entry("reused-mark", "reused"),
    reuseEnd.segment < segments.length && entry("cut-mark", "reuse ends"),
  );
}
