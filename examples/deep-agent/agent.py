"""An on-call assistant built with DeepAgents. It has four faults for ctxls to find."""

import sys
from datetime import UTC, datetime
from pathlib import Path

from deepagents import MemoryMiddleware, create_deep_agent
from deepagents.backends import FilesystemBackend
from langchain_core.tools import tool

INSTRUCTIONS = """\
You help the engineer on call to find the cause of an alert.

Start from the alert's runbook, then check recent deploys, then the logs.
State what you know apart from what you suspect, and quote the line that shows it.
Never restart or roll back a service yourself: propose the command and wait.
"""

SERVICES = {"billing", "checkout", "search", "shipping"}


@tool
def read_log(path: str) -> str:
    """Read a service's log file."""
    return Path(path).read_text()


@tool
def last_deploy(service: str) -> str:
    """Say which version of a service is live."""
    return f"{service}: no deploy in the last day"


backend = FilesystemBackend(root_dir=Path(__file__).parent, virtual_mode=True)


def answer(question: str) -> str:
    """Run the agent on one question."""
    agent = create_deep_agent(
        model="anthropic:claude-sonnet-4-6",
        tools=[read_log, last_deploy],
        system_prompt=(
            f"{INSTRUCTIONS}\n"
            f"Services: {', '.join(SERVICES)}.\n"
            f"The time is {datetime.now(UTC)}."
        ),
        backend=backend,
        middleware=[MemoryMiddleware(backend=backend, sources=["/memory/notes.md"])],
    )
    result = agent.invoke({"messages": [{"role": "user", "content": question}]})
    return str(result["messages"][-1].text)


if __name__ == "__main__":
    print(answer(" ".join(sys.argv[1:])))
