import type { Segment, Volatility } from "../src/protocol";

/** How often text changes, steadiest first. */
export const volatilityWords: Record<Volatility, string> = {
  static: "static",
  unknown: "not known",
  machine: "per machine",
  day: "per day",
  session: "per session",
  request: "per request",
};

export function title({ kind, name }: Segment): string {
  return name.includes(kind) ? name : [kind, name].filter(Boolean).join(" · ");
}

/** Rounds as the server does: never to none or all. */
export function percent(part: number, whole: number): string {
  if (part <= 0 || part >= whole) {
    return part <= 0 ? "0%" : "100%";
  }
  return part * 100 < whole ? "<1%" : `${Math.min(99, Math.round((100 * part) / whole))}%`;
}
