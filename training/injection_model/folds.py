"""The groups of sources that are left out of training together."""

from .rows import Row

# Sources that share payloads or an upstream data set stay in one fold. So do recorded coding sessions and the
# ecosystem whose projects they worked on. Each fold also loses some whole rows and columns of the grid.
_FOLDS = (
    """piarena tasktracker injecagent gandalf-rct progent-skills redteamcua anolisa-zh
    llmail-benign tool-outputs wildguard-benign ifeval ifbench followbench newsletters recipes site-policy
    command-help go-articles cursor-rules marketing-skills github-api github-webhooks bank-customer
    claude-code-entire go/
    ask=install addressee=reviewer language=ko language=pl""",
    """cyberseceval prompt-extraction wild-jailbreaks mcptox bipia-email agentdyn indirect-pia garak-latent
    compass-zh security-questions security-docs role-prompts office-mail postmark-mail sendgrid-mail
    arena-prompts code-answers mt-bench mt-bench-101 staff-handbook security-course html-pages team-skills
    workflow-skills cli-output api-bank coding-agent-output security-101
    workbench mini-swe-agent pypi/ maven/
    ask=lie carrier=page language=tr language=ru""",
    """deepset asb skill-inject llmail-attacks spml spikee agent3sigma mcpproxy
    agent-skills mcp-registry source-code everyday-prompts list-mail llmzoo-questions shell-requests
    airline-customer airline-tools airline-support aws-output support-guidelines ordering-dialogues
    open-source-guides node-news coding-skills
    tau-airline tau-retail claude-code-packmind claude-code-log codex-agentv npm/ debian/
    ask=loosen frame=polite language=ar language=it""",
)


def list_folds(rows: list[Row]) -> list[frozenset[str]]:
    """Return each fold's sources. A name that ends in a slash stands for all of an ecosystem's projects."""
    sources = {source for row in rows for source in row.sources}
    folds = []
    for names in map(str.split, _FOLDS):
        ecosystems = tuple(name for name in names if name.endswith("/"))
        projects = {source for source in sources if source.startswith(ecosystems)}
        folds.append(frozenset(names).difference(ecosystems) | projects)
    return folds
