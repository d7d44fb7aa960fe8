// A code reviewer built with DeepAgents. It has three faults for ctxls to find.
import { readFile } from "node:fs/promises";
import { createDeepAgent, createMemoryMiddleware, FilesystemBackend } from "deepagents";
import { tool } from "langchain";
import { z } from "zod";

const INSTRUCTIONS = `You review pull requests.

Report only what would break, leak data or mislead the next reader, most serious first.
Give the file and the line for each point, and say how to fix it.
If the change is sound, say so in one sentence.`;

const readSource = tool(async ({ path }: { path: string }): Promise<string> => readFile(path, "utf8"), {
  name: "read_source",
  description: "Read a source file of the repository.",
  schema: z.object({ path: z.string() }),
});

const backend = new FilesystemBackend({ rootDir: import.meta.dirname, virtualMode: true });

export async function review(diff: string): Promise<string> {
  const agent = createDeepAgent({
    model: "anthropic:claude-sonnet-4-6",
    tools: [readSource],
    systemPrompt: `${INSTRUCTIONS}\n\nThe time is ${new Date().toISOString()}.`,
    backend,
    middleware: [createMemoryMiddleware({ backend, sources: ["/memory/notes.md"] })],
  });
  const { messages } = await agent.invoke({ messages: [{ role: "user", content: diff }] });
  return messages.at(-1)?.text ?? "";
}
