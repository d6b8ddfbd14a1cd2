"""Gives a stage's task.md to OpenCode, and turns OpenCode's events into result.json."""

import json
import os
import subprocess
from pathlib import Path

COMMAND = ["opencode", "run", "--pure", "--format", "json", "--agent", "pseo", "--title", "pseo"]
SWITCHED_OFF = [
    "AUTOUPDATE",
    "MODELS_FETCH",
    "LSP_DOWNLOAD",
    "DEFAULT_PLUGINS",
    "EXTERNAL_SKILLS",
    "CLAUDE_CODE",
    "PROJECT_CONFIG",
]


def environment() -> dict[str, str]:
    # OpenCode installs its plugin kit into every settings folder that seems to lack it.
    settings = Path.home() / ".config" / "opencode"
    (settings / "node_modules").mkdir(parents=True)
    installed = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    (settings / "package-lock.json").write_text(json.dumps(installed))
    return {
        **os.environ,
        **{f"OPENCODE_DISABLE_{name}": "1" for name in SWITCHED_OFF},
        "OPENCODE_CONFIG": str(Path(__file__).resolve().with_name("opencode.json")),
        "npm_config_offline": "true",
    }


def main() -> None:
    limit = float(os.environ["PSEO_MAX_USD"])
    cost, sent, written, session, fault = 0.0, 0, 0, None, ""
    with (
        Path("task.md").open("rb") as task,
        subprocess.Popen(COMMAND, stdin=task, stdout=subprocess.PIPE, env=environment()) as agent,
    ):
        for line in agent.stdout:
            print(line.decode(errors="replace"), end="", flush=True)
            event = json.loads(line) if line.startswith(b"{") else {}
            session = event.get("sessionID", session)
            if event.get("type") == "error":
                fault = event["error"].get("data", {}).get("message") or event["error"]["name"]
            elif event.get("type") == "step_finish":
                step, tokens = event["part"], event["part"]["tokens"]
                cost += step["cost"]
                sent += tokens["input"] + tokens["cache"]["read"] + tokens["cache"]["write"]
                written += tokens["output"] + tokens["reasoning"]
                if cost > limit and step["reason"] == "tool-calls":
                    fault = f"OpenCode was stopped at ${cost:.3f}, which is past max_usd."
                    agent.kill()
                    break
    if agent.returncode and not fault:
        fault = f"OpenCode exited with status {agent.returncode}."
    result = {
        "status": "failed" if fault else "completed",
        "message": fault,
        "run_id": session,
        "cost_usd": cost or None,  # OpenCode says 0 for a model whose price it lacks.
        "usage": {"input_tokens": sent, "output_tokens": written},
    }
    Path("result.json").write_text(json.dumps(result))


if __name__ == "__main__":
    main()
