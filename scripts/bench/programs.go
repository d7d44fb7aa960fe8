//go:build unix

package main

var python = language{
	name: "Python", agentPath: "agent.py", modulePath: "shop/part#.py",
	function: `
def total_#(rows: list[dict], region: str = "eu") -> dict:
    """PROSE"""
    totals = {}
    for row in rows:
        if row.get("region") != region or row["amount"] < #:
            continue
        key = f"{row['customer']}:{row['month']}"
        totals[key] = totals.get(key, 0) + round(row["amount"] * 1.2, 2)
    if not totals:
        raise ValueError(f"no rows for {region}")
    return dict(sorted(totals.items()))

`,
	importLine: "from shop.part# import main_total_#\n",
	tool: `
REPORT_# = {
    "name": "report_#",
    "description": "PROSE",
    "input_schema": {"type": "object", "properties": {"region": {"type": "string"}}, "required": ["region"]},
}

def report_#(rows, region):
    return str(main_total_#(rows, region))[:2000]
`,
	toolName: "REPORT_#, ",
	agent: `
import anthropic
from datetime import datetime

client = anthropic.Anthropic()
TOOLS = [NAMES]
POLICY = """GUIDE"""

def build_system_prompt(team):
    sections = [f"You support {team}. It is {datetime.now()}.", POLICY]
    return "\n\n".join(sections)

def ask(history, team):
    system = [{"type": "text", "text": build_system_prompt(team), "cache_control": {"type": "ephemeral"}}]
    return client.messages.create(model="claude-sonnet-4-5", max_tokens=1024, system=system, tools=TOOLS, messages=history)

def answer(question):
    return ask([{"role": "user", "content": question}], "billing")
`,
}

var typeScript = language{
	name: "TypeScript", agentPath: "agent.ts", modulePath: "shop/part#.ts",
	function: `
/** PROSE */
export function total_#(rows: Row[], region = "eu"): Record<string, number> {
  const totals: Record<string, number> = {};
  for (const row of rows) {
    if (row.region !== region || row.amount < #) continue;
    const key = [row.customer, row.month].join(":");
    totals[key] = (totals[key] ?? 0) + Math.round(row.amount * 1.2);
  }
  if (Object.keys(totals).length === 0) throw new Error("no rows for " + region);
  return totals;
}
`,
	importLine: "import { main_total_# } from \"./shop/part#\";\n",
	tool: `
const REPORT_# = {
  name: "report_#",
  description: "PROSE",
  input_schema: { type: "object", properties: { region: { type: "string" } }, required: ["region"] },
};

export const report_# = (rows: Row[], region: string) => JSON.stringify(main_total_#(rows, region)).slice(0, 2000);
`,
	toolName: "REPORT_#, ",
	agent: `
import Anthropic from "@anthropic-ai/sdk";

const client = new Anthropic();
const TOOLS = [NAMES];
const POLICY = ` + "`GUIDE`" + `;

function buildSystemPrompt(team: string): string {
  const sections = ["You support " + team + ". It is " + new Date().toISOString() + ".", POLICY];
  return sections.join("\n\n");
}

async function ask(history: Anthropic.MessageParam[], team: string) {
  const system = [{ type: "text", text: buildSystemPrompt(team), cache_control: { type: "ephemeral" } }];
  return client.messages.create({ model: "claude-sonnet-4-5", max_tokens: 1024, system, tools: TOOLS, messages: history });
}

export const answer = (question: string) => ask([{ role: "user", content: question }], "billing");
`,
}
