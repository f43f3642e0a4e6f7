# Coding CLIs as agents. Copy the entries you need into ~/.rouse/rouse.yaml, and set each directory.
#
# Log in to each CLI first, as the user that runs Rouse. Whoever can send to these agents can have them edit files in
# that directory. docs/coding-agents.md has the rest.
rouse:
  agents:
    claude:
      transport: {type: command, cli: claude, directory: ~/src/project}

    codex:
      transport: {type: command, cli: codex, directory: ~/src/project}

    gemini:
      transport: {type: command, cli: gemini, directory: ~/src/project}

    opencode:
      transport: {type: command, cli: opencode, directory: ~/src/project}

    lumen:
      # Other agents read this when they choose whom to ask.
      description: Fixes bugs and runs the tests
      transport:
        type: command
        cli: claude
        directory: ~/src/project
        # Nobody is there to approve a tool, so allow those that it needs beyond editing.
        args: [--model, opus, --allowedTools, "Bash(./mvnw *)"]
      # While Claude is at its limit, Codex carries on, and is told each thread's history.
      fallback: {type: command, cli: codex, directory: ~/src/project}
      budget: {tokens: 5000000, per: 24h}

    triage:
      description: Says which part of the code a bug report is about
      transport:
        type: command
        cli: codex
        directory: ~/src/project
        args: [--sandbox, read-only]
        prompt: |
          ${call.from} reports the bug below. Name the files that it concerns.

          ${call.content}
